// What a draft comes to, as `[tone, headline, reason]`.

import { counted, folded, listed } from "../shell/words.js";
import { approximate, brief, percent, percentRange } from "./figures.js";
import { labelOf } from "./kinds.js";
import { limitsOf } from "./limits.js";
import { isScore, scoreline, unitOf } from "./units.js";

const MOST_NAMED = 20;

export function verdictOf(report, draft) {
  if (report.valid) return draft.sides ? onTwoSides(report, draft) : onOneChart(report, draft);
  const errors = report.findings.reduce((sum, { severity, count }) => sum + (severity === "error" ? count : 0), 0);
  return unfinished(errors, draft);
}

export function unfinished(mistakes, { sides }) {
  const rule = sides ? needOf(sides) : "Every pair of moves must be decided exactly once.";
  return ["bad", "Not a game yet", `${counted(mistakes, "mistake")} to fix. ${rule}`];
}

const needOf = ([first, second]) =>
  folded(first.name) === folded(second.name) ? "The sides need different names." : "Every cell needs a number.";

export const tooFewMoves = ({ sides }) => [
  "none",
  "Add the moves",
  sides
    ? "Give each side its moves, then click the cells to say what each pair is worth."
    : "Name two or more, then click the cells to say who wins.",
];

export const winRateOf = ({ name, win_rate: rate }) =>
  `${name} would win ${percent(rate)} against an even mix of the others`;

function onOneChart(report, draft) {
  const { balanced, findings, moves, imbalance, repair } = report;
  const idle = findings.filter(({ code }) => code === "idle-move").flatMap((finding) => finding.moves);
  if (balanced && idle.length) return ["warn", "Balanced", `But playing ${anyOf(idle)} never decides anything.`];
  if (balanced) return ["good", "Balanced", "Every move wins as much as it loses, so nothing beats playing at random."];
  const band = limitsOf(draft)?.win_rate;
  if (band && repair.status === "not-needed")
    return ["good", "Within the band", `Every move’s win rate is within ${percentRange(...band)}. ${useOf(report)}`];
  const best = moves.reduce((most, move) => (move.net > most.net ? move : most));
  const edge = isScore(unitOf(draft))
    ? `${winRateOf(best)}.`
    : `${best.name} gains ${brief(approximate(imbalance))} a round against random play.`;
  return ["warn", "Unbalanced", `${edge} ${useOf(report)}`];
}

function onTwoSides(report, { sides, out_of: outOf }) {
  const { value, value_approx: gain, playable } = report;
  if (value === null) return ["none", "Not solved", "Finding who has the edge took more time than the server allows."];
  if (value === "0")
    return [playable ? "good" : "warn", "Fair", `Neither side gains under optimal play. ${useOf(report)}`];
  const { name } = sides[gain > 0 ? 0 : 1];
  const edge = outOf ? `wins ${scoreline(Math.abs(gain), outOf)}` : `gains ${brief(Math.abs(gain))} a round`;
  return ["warn", `${name} has the edge`, `Under optimal play ${name} ${edge}. ${useOf(report)}`];
}

function useOf({ moves, playable }) {
  const dead = moves.filter((move) => move.probability === "0").map(labelOf);
  if (dead.length) return `Optimal play never uses ${anyOf(dead)}.`;
  return playable ? "Every move still has its use." : "";
}

const anyOf = (names) => (names.length > MOST_NAMED ? counted(names.length, "move") : listed(names, "or"));
