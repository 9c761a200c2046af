// The lobby's list of the matches that this browser has a seat in.

import { h, refill } from "../shell/dom.js";
import { counted, dated } from "../shell/words.js";
import { readLabels } from "../tournament/labels.js";
import { downloads } from "./downloads.js";
import { hasOpenOffer, records, showRecords } from "./history.js";
import { playHere } from "./seats.js";
import { CONCESSIONS, hasOpponent, isFull, isToMove, named, other, pointsOf, reasonOf, stateOf } from "./wording.js";

const RECENT = 3;

export function yourMatches(signal) {
  const [list, earlierList, summary] = [h("ul"), h("ul"), h("summary")];
  const more = h("details", summary, earlierList);
  const card = h("section.card.own", { "aria-label": "Your matches" }, h("h2", "Your matches"), list, more);

  function show() {
    const all = records();
    // Only a tournament knows whether its player resigned or was removed.
    for (const { match } of all) if (CONCESSIONS.includes(match.result?.reason)) readLabels(match, show);
    const earlier = all.filter(({ match }) => match.result).slice(RECENT);
    refill(list, all.slice(0, all.length - earlier.length).map(row));
    refill(earlierList, earlier.map(row));
    summary.textContent = counted(earlier.length, "earlier result");
    [card.hidden, more.hidden] = [!all.length, !earlier.length];
  }

  showRecords(show, signal);
  return card;
}

function row(record) {
  const { match, side, title } = record;
  const { id, result } = match;
  const label = hasOpponent(match) ? `Against ${named(match, other(side))}` : "Nobody has joined";
  const when = result ? dated(match.finished_at) : `until ${dated(match.deadline)}`;
  const tone = isToMove(match, side) ? ".due" : result?.outcome === side ? ".won" : "";
  // The score explains the other results.
  const reason = result && !["score", "round-limit"].includes(result.reason) && reasonOf(match, side);
  return h(
    "li",
    h("a", { href: `#match=${id}`, onclick: () => playHere(id, side) }, label),
    hasOpenOffer(record) && h("span.badge.due", "Rematch?"),
    h("b.points", isFull(match) && `${pointsOf(match, side)}–${pointsOf(match, other(side))}`),
    h(`span.badge${tone}`, stateOf(match, side)),
    reason && h("p.small", reason),
    h("p.quiet.small", h("bdi", title), ` · ${when} `, result && isFull(match) && downloads(match)),
  );
}
