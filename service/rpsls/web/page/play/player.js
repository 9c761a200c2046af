// A match as one of its players sees it. The active seat plays, and this keeps the view up with it.

import { rewrite } from "../shell/address.js";
import { connected, whenConnectionChanges } from "../shell/connection.js";
import { button, h } from "../shell/dom.js";
import { explain } from "../shell/notices.js";
import { linkField } from "../shell/sharing.js";
import { readLabels } from "../tournament/labels.js";
import { activateSeat } from "./active-seat.js";
import { nextSteps } from "./after-match.js";
import { record } from "./history.js";
import { matchView } from "./match-view.js";
import { resignation } from "./resignation.js";
import { isSearch, updateSearch } from "./search.js";
import { promptOf } from "./wording.js";

const HALTS = {
  "seat-moved": ["Playing in another tab", "Play here"],
  "storage-full": ["No room to keep your move", "Try again"],
  "verification-failed": ["This match failed a check", "Try again"],
};

export async function player(id, side, ruleSet, visit) {
  let view;
  const active = await activateSeat(id, side, { onchange: show, onhalt: halt });
  const { seat } = active;
  const signal = AbortSignal.any([visit.signal, active.signal]);
  visit.signal.addEventListener("abort", active.leave);
  if (visit.signal.aborted) active.leave();
  signal.throwIfAborted();

  view = matchView(seat.match, ruleSet, {
    side,
    choose: active.play,
    witnessed: (round) => seat.sawCommitment(round),
    signal,
  });
  const invitation = seat.inviteLink && linkField("Send this link to your friend", seat.inviteLink, ".primary");
  const resign = resignation(seat, show, signal);
  const [before, during] = [h("div.controls", invitation), h("div.controls", seatLink(active))];
  const wasUnderWay = !seat.match.result;
  let afterwards;

  function show() {
    if (!view || signal.aborted) return;
    const { match, pending: move, handedOver } = seat;
    readLabels(match, show);
    const waiting = match.status === "waiting";
    if (match.result) afterwards ??= nextSteps(seat, wasUnderWay, signal);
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
  show();
  follow().catch(active.halt);
  return view.element;
}

function seatLink({ seat, share }) {
  const warning = h(
    "p.quiet.small",
    "Whoever has this link can play your seat. From now on the server holds each of your moves, so that either device can leave.",
  );
  return h(
    "details",
    { ontoggle: share },
    h("summary", "Play on another device"),
    linkField("Your seat's link", seat.link),
    warning,
  );
}
