// A seat that this tab is playing. It outlasts its view for as long as it has a move to reveal, and gives that move
// to the server to reveal when the page may not be there to do it.

import { complain } from "../shell/notices.js";
import { pause, secondsLeft } from "../shell/time.js";
import { resume } from "./seats.js";

// Nobody is expected to keep a page open for longer than this.
export const LONG_SECONDS = 300;
const RETRY_SECONDS = 2;

const sittings = new Map();

/**
 * Takes up a seat, and goes on with any move that it had chosen. `onchange` is called as a move is chosen and as its
 * round ends, and `onhalt` with the error that stops the sitting. `leave()` says that nobody is looking any more.
 */
export async function sit(id, side, { onchange, onhalt } = {}) {
  const key = `${id}:${side}`;
  const stop = new AbortController();
  const { signal } = stop;
  sittings.get(key)?.abort();
  sittings.set(key, stop);
  const moved = Object.assign(new Error("This seat is open in another tab of this browser."), { code: "seat-moved" });
  const seat = await resume(id, side, () => halt(moved), signal);
  let left = false;

  async function play(move) {
    try {
      const round = seat.play(move, { held: seat.match.turn_seconds > LONG_SECONDS, signal });
      onchange?.();
      await round;
    } catch (error) {
      // The client gives up after a while, and the page goes on for as long as it is open.
      if (error.retryAfter != null) return pause(RETRY_SECONDS).then(playPending);
      if (error.code === "already-committed") complain(new Error("Your move was already made on another device."));
      else halt(error);
    }
    if (left && !seat.pending) stop.abort();
    onchange?.();
  }

  const playPending = () => seat.pending && !signal.aborted && play(seat.pending);

  function halt(error) {
    if (signal.aborted) return;
    stop.abort();
    if (!left) onhalt?.(error);
    else if (error !== moved) complain(error);
  }

  /** Whether the server has the move. If not, `play` is still at work on it. */
  const handOver = () =>
    seat.handOver().then(
      () => true,
      () => false,
    );

  async function leave() {
    [left, onchange] = [true, null];
    // A browser has only six connections to a server, so none is kept waiting through a long turn.
    if (!seat.pending || (secondsLeft(seat.match) > LONG_SECONDS && (await handOver()))) stop.abort();
  }

  // A phone may freeze or close a hidden page with no further warning.
  document.addEventListener("visibilitychange", () => document.hidden && handOver(), { signal });
  addEventListener("pagehide", handOver, { signal });
  playPending();
  return { seat, signal, play, halt, leave };
}
