// The server's report on a draft, in words and bars.

import { h } from "../shell/dom.js";
import { counted, listed } from "../shell/words.js";
import { approximate, brief, isScore, percent, shareWriter, unitOf } from "./figures.js";
import { rankingTable, rowHead, shortList } from "./lists.js";
import { withoutAdvice } from "./questions.js";

const MOST_NAMED = 20;
const MOST_ROWS = 32;
// Where the other rule of a contradiction stands in the request, which a designer never sees.
const PLACE_IN_REQUEST = / \((rules|ties)\[\d+\]\)$/;

/** `[tone, headline, reason]`. */
export function verdictOf({ valid, balanced, playable, findings, moves, imbalance }, draft) {
  if (!valid) {
    const errors = findings.reduce((sum, { severity, count }) => sum + (severity === "error" ? count : 0), 0);
    const reason = `${counted(errors, "mistake")} to fix. Every pair of moves must be decided exactly once.`;
    return ["bad", "Not a game yet", reason];
  }
  if (balanced) return ["good", "Balanced", "Every move wins as much as it loses, so nothing beats playing at random."];
  const best = moves.reduce((most, move) => (move.net > most.net ? move : most));
  const edge = isScore(unitOf(draft))
    ? `${winRateOf(best)}.`
    : `${best.name} gains ${brief(approximate(imbalance))} a round against random play.`;
  const dead = moves.filter((move) => move.probability === "0").map((move) => move.name);
  const unused = dead.length > MOST_NAMED ? counted(dead.length, "move") : listed(dead, "or");
  const use = dead.length ? `Optimal play never uses ${unused}.` : playable ? "Every move still has its use." : "";
  return ["warn", "Unbalanced", `${edge} ${use}`];
}

const winRateOf = ({ name, win_rate: rate }) => `${name} would win ${percent(rate)} against an even mix of the others`;

/** A mistake that the file had too is given as it was found there, with its line or cell. */
export function findingsOf({ valid, findings, moves }, draft, inFile) {
  const identity = ({ code, moves }) => [code, ...moves.toSorted()].join("\n");
  const located = new Map(inFile.filter((each) => each.location).map((each) => [identity(each), each]));
  const placed = (finding) =>
    located.get(identity(finding)) ?? {
      ...finding,
      message: finding.message.replace(PLACE_IN_REQUEST, ""),
      location: null,
    };
  // The server speaks of margins, where this chart has scores.
  const rated = new Map(valid && isScore(unitOf(draft)) ? moves.map((move) => [move.name, move]) : []);
  const inUnit = (finding) =>
    finding.code === "unbalanced-move" && rated.has(finding.moves[0])
      ? { ...finding, message: winRateOf(rated.get(finding.moves[0])) }
      : finding;
  return findings.length > 0 && findingList("Findings", findings.map(placed).map(inUnit));
}

export function findingList(title, findings) {
  const item = ({ severity, message, location }) =>
    h(
      `li.${severity}`,
      h("span.unseen", `${severity}: `),
      withoutAdvice(message),
      location && h("span.quiet", ` (${location})`),
    );
  return h("div.findings", h("h3", title), shortList(findings, item));
}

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
      rated && h("td", percent(win_rate)),
    );
  const table = rankingTable(["Move", "", "Share", ...(rated ? ["Win rate"] : [])], report.moves.map(row));
  const { symmetries } = report;
  const facts = [
    ["Draws at random", written(report.tie_probability)],
    ["Three-move cycles", report.fair_triples.toLocaleString("en")],
    ["Symmetries", symmetries?.length > 9 ? `${symmetries.length} digits` : (symmetries ?? "?")],
  ];
  return [
    h(
      "p.quiet",
      "How often to choose each move, so that no opponent can gain on you.",
      !report.unique_equilibrium && " Other mixes do as well.",
    ),
    report.moves.length > MOST_ROWS
      ? h("div.scrolling", { tabindex: 0, role: "group", "aria-label": "Shares" }, table)
      : table,
    h(
      "dl.facts",
      facts.map(([term, value]) => h("div", h("dt", term), h("dd", value))),
    ),
  ];
}
