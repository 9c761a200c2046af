// The lobby's list of the matches that this browser has a seat in.

import { h, refill } from "../shell/dom.js";
import { counted, dated } from "../shell/words.js";
import { downloads } from "./downloads.js";
import { records, showRecords } from "./history.js";
import { playHere } from "./seats.js";
import { isFull, isToMove, named, other, standingOf } from "./story.js";

const RECENT = 3;

export function ownMatches(signal) {
  const [list, earlierList, summary] = [h("ul"), h("ul"), h("summary")];
  const more = h("details", summary, earlierList);
  const card = h("section.card.own", { "aria-label": "Your matches" }, h("h2", "Your matches"), list, more);

  showRecords(() => {
    const all = records();
    const earlier = all.filter(({ match }) => match.result).slice(RECENT);
    refill(list, all.slice(0, all.length - earlier.length).map(row));
    refill(earlierList, earlier.map(row));
    summary.textContent = counted(earlier.length, "earlier result");
    [card.hidden, more.hidden] = [!all.length, !earlier.length];
  }, signal);
  return card;
}

function row({ match, side, title }) {
  const { id, seats, result } = match;
  const label = isFull(match) || match.rematch_of ? `Against ${named(match, other(side))}` : "Nobody has joined";
  const when = result ? dated(match.finished_at) : `until ${dated(match.deadline)}`;
  const tone = isToMove(match, side) ? ".due" : result?.outcome === side ? ".won" : "";
  return h(
    "li",
    h("a", { href: `#match=${id}`, onclick: () => playHere(id, side) }, label),
    h("b.points", isFull(match) && `${seats[side].score}–${seats[other(side)].score}`),
    h(`span.badge${tone}`, standingOf(match, side)),
    h("p.quiet.small", h("bdi", title), ` · ${when} `, result && isFull(match) && downloads(match)),
  );
}
