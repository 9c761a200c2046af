// What a file of results or win rates says of each move, and how sure that is.

import { h } from "../shell/dom.js";
import { counted } from "../shell/words.js";
import { percent, percentRange } from "./figures.js";
import { labelOf } from "./kinds.js";
import { disclosure, rankingTable, rowHead } from "./lists.js";

export function estimateCard({ games, moves, pairs, notes, min_games: minGames }) {
  const hasCounts = games !== null;
  const about = hasCounts
    ? `From the file’s ${counted(games, "game")}. Each bar is a 90% interval: one that crosses the line at 50% may be luck.`
    : "From the file’s chart. It has no counts of games, so there are no intervals.";
  const versus = (pair) => ({ ...pair, name: `${pair.a} v ${pair.b}` });
  return h(
    "section.card.estimate",
    { "aria-label": "Win rates" },
    h("h2", "Win rates"),
    h("p.quiet", about),
    winRates(
      "Move",
      moves.map((move) => ({ ...move, name: labelOf(move) })),
    ),
    notes.map((note) => h("p.small", note)),
    h(
      "div",
      !moves[0]?.side && disclosure("Likely shares of optimal play", () => shares(moves, hasCounts, minGames)),
      hasCounts && disclosure("Pair by pair", () => winRates("Pair", pairs.map(versus))),
    ),
  );
}

function winRates(what, entries) {
  const rated = entries.filter((entry) => entry.win_rate !== null).sort((a, b) => b.win_rate - a.win_rate);
  const ends = rated.flatMap((entry) => [entry.win_rate, entry.win_rate_low ?? 0.5, entry.win_rate_high ?? 0.5]);
  // The scale is centred on an even result, and just holds the widest bar.
  const reach = ends.reduce((most, rate) => Math.max(most, Math.abs(rate - 0.5)), 0.05);
  const at = (rate) => 0.5 + (rate - 0.5) / (2 * reach);
  const row = ({ name, games, win_rate: rate, win_rate_low: low, win_rate_high: high }) =>
    h(
      "tr",
      rowHead(name, games !== null && counted(games, "game")),
      h(
        "td.interval",
        { "--low": at(low ?? rate), "--rate": at(rate), "--high": at(high ?? rate), "aria-hidden": true },
        h("div", h("i")),
      ),
      h("td", percent(rate), low !== null && h("small", percentRange(low, high))),
    );
  return rankingTable([what, "", "Win rate"], rated.map(row));
}

function shares(moves, hasCounts, minGames) {
  const none = (games) => (games < minGames ? h("small", "Too few games") : "–");
  const row = ({ name, games, share, share_low: low, share_high: high, chance_played: chance }) =>
    h(
      "tr",
      rowHead(name),
      h("td", share === null ? none(games) : percent(share), low !== null && h("small", percentRange(low, high))),
      hasCounts && h("td", chance !== null && percent(chance)),
    );
  return rankingTable(["Move", "Share", ...(hasCounts ? ["Chance of any"] : [])], moves.map(row));
}
