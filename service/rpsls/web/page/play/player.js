// Playing a seat. The client module does the protocol, and this keeps the table up with it.

import { ask } from "../shell/dialog.js";
import { button, h } from "../shell/dom.js";
import { complain, dismiss } from "../shell/notices.js";
import { client } from "../shell/service.js";
import { linkField } from "../shell/sharing.js";
import { create, release, resume } from "./seats.js";
import { table } from "./table.js";

const RETRY_MS = 2000;

export async function player(id, side, { signal: visit, reopen }) {
  const stop = new AbortController();
  const signal = AbortSignal.any([visit, stop.signal]);
  let view;
  const lose = () => halt("Playing in another tab", "This seat is open in another tab of this browser.", "Play here");
  const seat = await resume(id, side, lose, signal);
  view = table(seat.match, await client.ruleSet(seat.match.rule_set_id), { side, choose: play, signal });
  const quit = button("Resign", resign, ".danger");
  const cancel = button("Cancel the match", resign, ".danger");
  const invitation = seat.inviteLink && linkField("Send this link to your friend", seat.inviteLink, ".primary");
  const again = playAgain(seat.match, side);

  function show() {
    if (signal.aborted) return;
    const { status, round } = seat.match;
    const above = { waiting: invitation, finished: again }[status];
    const underWay = round > 1 || status === "revealing";
    view.show(seat.match, {
      move: seat.pending,
      above,
      below: status === "finished" ? null : underWay ? quit : cancel,
    });
    if (status === "finished") release(id, side);
  }

  async function play(move) {
    try {
      const round = seat.play(move, { signal });
      show();
      await round;
      dismiss();
      show();
    } catch (error) {
      if (signal.aborted || error.retryAfter == null) return fail(error);
      complain(new Error(`${error.message}. Your move is kept, and this page goes on trying.`));
      setTimeout(() => seat.pending && play(seat.pending), RETRY_MS);
    }
  }

  async function resign({ target }) {
    const sure =
      target === cancel ||
      (await ask("Resign?", h("p", "Your opponent wins the match."), h("button.danger", "Resign")));
    if (sure) await seat.resign({ signal }).then(show);
  }

  async function follow() {
    for await (const _ of seat.watch({ signal })) show();
  }

  function fail(error) {
    halt(
      error.code === "verification-failed" ? "This match failed a check" : "The match is interrupted",
      error.message,
      "Try again",
    );
  }

  function halt(title, reason, way) {
    if (signal.aborted) return;
    stop.abort(new Error(reason));
    view?.halt(title, reason, button(way, reopen, ".primary"));
  }

  show();
  follow().catch(fail);
  if (seat.pending) play(seat.pending);
  return view.element;
}

function playAgain({ opponent, rule_set_id, best_of, turn_seconds, seats }, side) {
  if (!opponent) return h("a.button.primary", { href: `#rules=${rule_set_id}` }, "Play again");
  const terms = { opponent, rule_set_id, best_of, turn_seconds, name: seats[side].name };
  return button("Play again", async () => (location.hash = `match=${await create(terms)}`), ".primary");
}
