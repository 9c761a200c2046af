// A chart is shown and edited in the unit that its designer uses, though the server counts in margins.

import { rounded } from "./draft.js";
import { brief } from "./figures.js";
import { neutralOf } from "./multipliers.js";

const IN_FULL = new Intl.NumberFormat("en", { maximumFractionDigits: 6, useGrouping: false });
const MAX_WEIGHT = 1000;
const FRACTIONS = { 0.25: "¼", 0.5: "½" };

/** What a draft's cells hold: "letters", "margins", multipliers in "×" or "%", or what its scores are out of. */
export function unitOf(draft) {
  if (draft.multipliers) return neutralOf(draft) === 1 ? "×" : "%";
  const isPlain = !draft.sides && !(draft.out_of > 1) && draft.rules.every(({ weight }) => weight === 1);
  return isPlain ? "letters" : (draft.out_of ?? "margins");
}

export const isScore = (unit) => typeof unit === "number";

const scoreOf = (margin, outOf) => Number(((outOf + margin) / 2).toFixed(7));

/** To a thousandth of the total, so that a pair's two scores are rounded alike. */
function scoreText(margin, outOf) {
  const decimals = 3 - Math.floor(Math.log10(outOf));
  return `${Number(scoreOf(margin, outOf).toFixed(decimals))}`;
}

/** `60–40`. */
export const scoreline = (margin, outOf) => `${scoreText(margin, outOf)}–${scoreText(-margin, outOf)}`;

export const multiplierText = (multiplier, unit) => `${FRACTIONS[multiplier] ?? brief(multiplier)}${unit}`;

/** `W`, `+2.5`, `60` or `2×`. */
export function cellText({ state, margin, multiplier }, unit) {
  if (multiplier !== undefined) return multiplierText(multiplier, unit);
  if (margin === undefined) return { missing: "?", contradicted: "!", self: "" }[state];
  if (isScore(unit)) return scoreText(margin, unit);
  if (unit === "letters") return "LTW"[Math.sign(margin) + 1];
  return ["−", "", "+"][Math.sign(margin) + 1] + brief(Math.abs(margin));
}

/** `Rock beats Lizard`, `Ryu loses to Ken by 2.5` or `Rush beats Wall 60–40`. */
export function outcome(first, second, margin, unit) {
  const said = `${first} ${["loses to", "ties with", "beats"][Math.sign(margin) + 1]} ${second}`;
  if (isScore(unit)) return `${said} ${scoreline(margin, unit)}`;
  return unit === "letters" || margin === 0 ? said : `${said} by ${IN_FULL.format(Math.abs(margin))}`;
}

/** The same for a cell, which may be undecided or hold a multiplier. */
export function cellSentence(first, second, { state, margin = 0, multiplier }, unit) {
  if (multiplier !== undefined) return `${first} attacks ${second} for ${multiplierText(multiplier, unit)}`;
  if (state === "missing") return `${first} has no rule against ${second}`;
  if (state === "contradicted") return `${first} has conflicting rules against ${second}`;
  return outcome(first, second, margin, unit);
}

/** How a margin or a multiplier is typed: `shown` gives the number for a field, and `meant` takes it back. */
export function scaleOf({ multipliers, out_of: outOf }) {
  const asItIs = { max: MAX_WEIGHT, shown: rounded, meant: rounded };
  if (multipliers) return { ...asItIs, name: "Multiplier", min: 0 };
  if (!outOf) return { ...asItIs, name: "Margin", min: -MAX_WEIGHT };
  return {
    name: `Score out of ${outOf}`,
    min: 0,
    max: outOf,
    shown: (margin) => scoreOf(margin, outOf),
    meant: (score) => rounded(2 * score - outOf),
  };
}
