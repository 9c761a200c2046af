// The players: a list while they sign up, and a table once they play.

import { h } from "../shell/dom.js";

const TIEBREAKS = {
  "round-robin": "Ties are broken by the points of the opponents beaten, and half of those drawn with.",
  swiss: "Ties are broken by the opponents' points.",
};

export function roster({ names, tournament, me }) {
  const items = tournament.standings.map(({ player }) =>
    h("li", { "data-me": player === me }, h("bdi", names.get(player))),
  );
  return [h("h2", "Players"), items.length ? h("ol.roster", items) : h("p.quiet", "Nobody has signed up yet.")];
}

export function standings({ tournament, names, me }) {
  const headings = [
    h("th", h("span.unseen", "Rank")),
    h("th", "Player"),
    h("th", h("abbr", { title: "Won, drawn and lost" }, "W–D–L")),
    h("th.extra", "Rounds"),
    h("th.extra", "Tiebreak"),
    h("th", "Points"),
  ];
  const row = ({ rank, player, withdrawn, wins, draws, losses, rounds_won, rounds_lost, tiebreak, points }) =>
    h(
      "tr",
      { "data-me": player === me, "data-winner": player === tournament.winner },
      h("td", String(rank)),
      h(
        "th",
        { scope: "row", title: names.get(player) },
        h("div", withdrawn && h("span.badge", "Withdrew"), h("bdi", names.get(player))),
      ),
      h("td", `${wins}–${draws}–${losses}`),
      h("td.extra", `${rounds_won}–${rounds_lost}`),
      h("td.extra", String(tiebreak)),
      h("td", h("b", String(points))),
    );
  const table = h("table.standings", h("thead", h("tr", headings)), h("tbody", tournament.standings.map(row)));
  const order =
    tournament.rank_by === "rounds"
      ? "Ranked by rounds won less rounds lost."
      : `A win ${tournament.format === "swiss" ? "or a bye " : ""}is 1 point, and a draw 0.5.`;
  const note = `${order} ${TIEBREAKS[tournament.format]}`;
  return [h("h2", "Standings"), table, h("p.quiet.small", note)];
}
