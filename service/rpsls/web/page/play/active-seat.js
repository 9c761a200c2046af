// A seat that this tab is playing. It outlasts its view for as long as it has a move to reveal, and gives that move
// to the server to reveal when the page may not be there to do it.

import { connected } from "../shell/connection.js";
import { complain } from "../shell/notices.js";
import { pause, secondsLeft } from "../shell/time.js";
import { isLinked, link, resume } from "./seats.js";

// Nobody is expected to keep a page open for longer than this.
export const LONG_SECONDS = 300;
const RETRY_SECONDS = 2;

const active = new Map();
const changes = new EventTarget();

/** Each `{match, side, move, sent}` that would be lost if this page closed now. `sent` is whether it is locked in. */
export const movesAtRisk = () =>
  [...active.values()].flatMap(({ seat }) => {
    if (!seat?.pending || seat.handedOver) return [];
    const { match, side, pending: move } = seat;
    const { committed, revealed } = match.seats[side];
    return committed && (connected || revealed) ? [] : { match, side, move, sent: committed };
  });

export const whenMovesChange = (listener) => changes.addEventListener("change", listener);

addEventListener("beforeunload", (event) => {
  if (!connected && movesAtRisk().some(({ sent }) => !sent)) event.preventDefault();
});

/**
 * Takes up a seat, and goes on with any move that it had chosen. `onchange` is called as a move is chosen, confirmed
 * and played, and `onhalt` with the error that stops play. `leave()` says that nobody is looking any more.
 */
export async function activateSeat(id, side, { onchange, onhalt } = {}) {
  const key = `${id}:${side}`;
  const stop = new AbortController();
  const { signal } = stop;
  active.get(key)?.stop.abort();
  active.set(key, { stop });
  signal.addEventListener("abort", () => active.delete(key));
  const moved = Object.assign(new Error("This seat is open in another tab of this browser."), { code: "seat-moved" });
  const { seat, superseded } = await resume(id, side, () => halt(moved), signal);
  signal.throwIfAborted();
  active.set(key, { stop, seat });
  let left = false;

  // A seat's other device could not reveal a move that only this one knows.
  const isForServer = () => seat.match.turn_seconds > LONG_SECONDS || isLinked(id, side);

  async function play(move) {
    try {
      const sending = seat.submit(move, { held: isForServer(), signal });
      changed();
      await sending;
      changed();
      if (seat.pending) await seat.play(seat.pending, { signal });
    } catch (error) {
      // The client gives up after a while, and the page goes on for as long as it is open.
      if (error.retryAfter != null) return pause(RETRY_SECONDS).then(playPending);
      if (error.code === "already-committed") tellSuperseded();
      else halt(error);
    }
    if (left && !seat.pending) stop.abort();
    changed();
  }

  const playPending = () => seat.pending && !signal.aborted && play(seat.pending);

  function changed() {
    if (!left) onchange?.();
    changes.dispatchEvent(new Event("change"));
  }

  function halt(error) {
    if (signal.aborted) return;
    stop.abort();
    if (!left) onhalt?.(error);
    else if (error !== moved) complain(error);
  }

  /** Tries until the server confirms that it has this round's move. `play` reports whatever trying cannot mend. */
  async function handOver() {
    const { round } = seat.match;
    const isOwed = () => seat.pending && !seat.handedOver && seat.match.round === round && !signal.aborted;
    while (isOwed()) {
      await seat.handOver().catch(console.warn);
      if (isOwed()) await pause(RETRY_SECONDS);
    }
    changed();
  }

  /** Call it before showing the seat's link. */
  async function share() {
    link(id, side);
    await seat.share();
    await handOver();
  }

  async function leave() {
    left = true;
    // A browser has only six connections to a server, so none is kept waiting through a long turn.
    const isLong = secondsLeft(seat.match) > LONG_SECONDS;
    if (isLong) await handOver();
    if (!seat.pending || (isLong && seat.handedOver)) stop.abort();
  }

  // A phone may freeze or close a hidden page with no further warning.
  document.addEventListener("visibilitychange", () => document.hidden && handOver(), { signal });
  addEventListener("pagehide", handOver, { signal });
  if (superseded) tellSuperseded();
  playPending();
  return { seat, signal, play, share, halt, leave };
}

const tellSuperseded = () => complain(new Error("Your move was made on another device."));
