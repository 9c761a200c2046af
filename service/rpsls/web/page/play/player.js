// A match as one of its players sees it. The sitting plays the seat, and this keeps the table up with it.

import { rewrite } from "../shell/address.js";
import { connected, whenConnectionChanges } from "../shell/connection.js";
import { button, h } from "../shell/dom.js";
import { explain } from "../shell/notices.js";
import { linkField } from "../shell/sharing.js";
import { readLabels } from "../tournament/labels.js";
import { record } from "./history.js";
import { sequel } from "./rematch.js";
import { resignation } from "./resignation.js";
import { isSearch, updateSearch } from "./search.js";
import { sit } from "./sitting.js";
import { promptOf } from "./story.js";
import { table } from "./table.js";

const HALTS = {
  "seat-moved": ["Playing in another tab", "Play here"],
  "verification-failed": ["This match failed a check", "Try again"],
};

export async function player(id, side, ruleSet, visit) {
  let view;
  const sitting = await sit(id, side, { onchange: show, onhalt: halt });
  const { seat } = sitting;
  const signal = AbortSignal.any([visit.signal, sitting.signal]);
  visit.signal.addEventListener("abort", sitting.leave);
  if (visit.signal.aborted) sitting.leave();
  signal.throwIfAborted();

  view = table(seat.match, ruleSet, {
    side,
    choose: sitting.play,
    witnessed: (round) => seat.sawCommitment(round),
    signal,
  });
  const invitation = seat.inviteLink && linkField("Send this link to your friend", seat.inviteLink, ".primary");
  const resign = resignation(seat, show, signal);
  const [before, during] = [h("div.controls", invitation), h("div.controls", seatLink(seat))];
  const wasUnderWay = !seat.match.result;
  const isUnsent = () => Boolean(seat.pending) && !seat.match.seats[side].committed;
  let afterwards;

  function show() {
    if (!view || signal.aborted) return;
    const { match, pending: move, handedOver } = seat;
    readLabels(match, show);
    const waiting = match.status === "waiting";
    if (match.result) afterwards ??= sequel(seat, wasUnderWay, signal);
    const controls = waiting ? before : during;
    if (!controls.contains(resign.element)) controls.append(resign.element);
    resign.show();
    updateSearch(match);
    view.show(match, {
      move,
      prompt: promptOf(match, side, { move, handedOver, connected, searching: isSearch(match) }),
      above: waiting ? before : afterwards,
      below: waiting || match.result ? null : during,
    });
    // So that a host who shares the address bar shares the invite.
    rewrite(waiting && seat.invite ? `match=${id}&invite=${seat.invite}` : `match=${id}`);
    record(match, side, ruleSet);
  }

  function halt(error) {
    const [title, way] = HALTS[error.code] ?? ["The match is interrupted", "Try again"];
    view?.halt(title, explain(error), button(way, visit.reopen, ".primary"));
  }

  async function follow() {
    for await (const _ of seat.watch({ signal })) show();
  }

  whenConnectionChanges(show, signal);
  addEventListener("beforeunload", (event) => isUnsent() && !connected && event.preventDefault(), { signal });
  show();
  follow().catch(sitting.halt);
  return view.element;
}

function seatLink(seat) {
  const warning = h("p.quiet.small", "Whoever has this link can play your seat.");
  return h(
    "details",
    { ontoggle: () => seat.share() },
    h("summary", "Play on another device"),
    linkField("Your seat's link", seat.link),
    warning,
  );
}
