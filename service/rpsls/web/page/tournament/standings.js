// The players: a list while they sign up, and a table once they play.

import { h } from "../shell/dom.js";
import { nameTag } from "./labels.js";
import { LEFT, sharersOf } from "./wording.js";

const TIEBREAKS = {
  "round-robin": "the points of the opponents beaten, and half of those drawn with",
  swiss: "the opponents' points",
};

export function roster({ labels, tournament, me }) {
  const items = tournament.standings.map(({ player }) =>
    h("li", { "data-me": player === me }, nameTag(labels.get(player))),
  );
  return [h("h2", "Players"), items.length ? h("ol.roster", items) : h("p.quiet", "Nobody has signed up yet.")];
}

export function standings({ tournament, labels, me }) {
  const unit = tournament.max_weight ? "Total" : "Rounds";
  const headings = [
    h("th", h("span.unseen", "Rank")),
    h("th", "Player"),
    h("th", h("abbr", { title: "Won, drawn and lost" }, "W–D–L")),
    h("th.wide", unit),
    h("th", h("span.wide", "Tiebreak"), h("abbr.narrow", { title: "Tiebreak" }, "TB")),
    h("th", h("span.wide", "Points"), h("abbr.narrow", { title: "Points" }, "Pts")),
  ];
  const rested = tournament.stages.flatMap(({ pairings }) => pairings.flatMap(({ a, b }) => (b ? [] : a)));

  function row({ rank, player, left, wins, draws, losses, tiebreak, points, ...tally }) {
    const label = labels.get(player);
    const byes = tournament.format === "swiss" ? rested.filter((each) => each === player).length : 0;
    const margin = `${tally.total_won ?? tally.rounds_won}–${tally.total_lost ?? tally.rounds_lost}`;
    const isShared = sharersOf(tournament, rank).length > 1;
    return h(
      "tr",
      { "data-me": player === me, "data-winner": player === tournament.winner },
      h("td", isShared && h("abbr", { title: "Shared place" }, "="), String(rank)),
      h("th", { scope: "row", title: label.name }, h("div", nameTag(label), left && h("span.badge", LEFT[left]))),
      h(
        "td",
        `${wins}–${draws}–${losses}`,
        byes > 0 && h("small.bye", byes > 1 ? ` + ${byes} byes` : " + bye"),
        h("small.narrow", `${unit.toLowerCase()} ${margin}`),
      ),
      h("td.wide", margin),
      h("td", String(tiebreak)),
      h("td", h("b", String(points))),
    );
  }

  const table = h("table.standings", h("thead", h("tr", headings)), h("tbody", tournament.standings.map(row)));
  return [h("h2", "Standings"), table, h("p.quiet.small", rankingOf(tournament))];
}

function rankingOf({ format, rank_by, edition, max_weight }) {
  const margin = max_weight ? "total won less total lost" : "rounds won less rounds lost";
  const points = `A win ${format === "swiss" ? "or a bye " : ""}is 1 point, and a draw 0.5.`;
  const first = rank_by === "rounds" ? `Ranked by ${margin}.` : points;
  if (edition === 1) return `${first} Ties are broken by ${TIEBREAKS[format]}.`;
  const direct = "the matches between those who are level";
  const ties =
    rank_by === "rounds"
      ? `points; then ${TIEBREAKS[format]}; then ${direct}`
      : `${TIEBREAKS[format]}; then ${direct}; then ${margin}`;
  return `${first} Ties are broken by ${ties}. A forfeit loses every round that was left, and = is a shared place.`;
}
