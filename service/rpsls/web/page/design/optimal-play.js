// How often to choose each move, in bars.

import { h } from "../shell/dom.js";
import { approximate, percent, shareWriter } from "./figures.js";
import { rankingTable, rowHead } from "./lists.js";
import { isScore, unitOf } from "./units.js";

const MOST_ROWS = 32;

export function optimalPlayOf(report, draft) {
  if (!report.valid) return h("p.quiet", "It can be worked out once the mistakes are fixed.");
  if (report.playable === null) return h("p.quiet", "Working it out took more time than the server allows.");
  const rated = isScore(unitOf(draft));
  const written = rated
    ? (fraction) => percent(approximate(fraction))
    : shareWriter([report.tie_probability, ...report.moves.map((move) => move.probability)]);
  const most = Math.max(...report.moves.map((move) => move.probability_approx));
  const row = ({ name, probability, probability_approx: share, win_rate }) =>
    h(
      probability === "0" ? "tr.dead" : "tr",
      rowHead(name),
      h("td.bar", { "--share": share / most, "aria-hidden": true }, h("div")),
      h("td.share", { title: probability }, written(probability)),
      rated && h("td", win_rate === null ? "–" : percent(win_rate)),
    );
  function table([side, moves]) {
    const rows = rankingTable([side ?? "Move", "", "Share", ...(rated ? ["Win rate"] : [])], moves.map(row));
    const label = side ? `Shares of ${side}` : "Shares";
    return moves.length > MOST_ROWS
      ? h("div.scrolling", { tabindex: 0, role: "group", "aria-label": label }, rows)
      : rows;
  }
  return [
    h(
      "p.quiet",
      `How often to choose each move, so that no opponent can ${draft.sides ? "do better" : "gain on you"}.`,
      !report.unique_equilibrium && " Other mixes do as well.",
    ),
    [...Map.groupBy(report.moves, (move) => move.side)].map(table),
    !draft.sides && facts(report, written),
  ];
}

function facts({ tie_probability: draws, fair_triples: cycles, symmetries }, written) {
  const fact = (term, value) => h("div", h("dt", term), h("dd", value));
  return h(
    "dl.facts",
    fact("Draws at random", written(draws)),
    fact("Three-move cycles", cycles.toLocaleString("en")),
    fact("Symmetries", symmetries?.length > 9 ? `${symmetries.length} digits` : (symmetries ?? "?")),
  );
}
