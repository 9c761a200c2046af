// Numbers as a designer reads them. Those that stand together are given in one unit.

const IN_FULL = new Intl.NumberFormat("en", { maximumFractionDigits: 6, useGrouping: false });
const IN_BRIEF = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, useGrouping: false });
const SHORT_FRACTION = "11/25".length;

export const brief = (number) => IN_BRIEF.format(number);

export const percent = (share) =>
  share > 0 && share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(share === 0 ? 0 : 1)}%`;

export const percentRange = (low, high) => `${Math.round(100 * low)}–${Math.round(100 * high)}%`;

/** The value of one of the server's exact fractions, which may run to more digits than a Number holds. */
export function approximate(fraction) {
  const [numerator, denominator = 1n] = fraction.split("/").map(BigInt);
  return Number((numerator * 10n ** 18n) / denominator) / 1e18;
}

/** How to write each of these exact shares: as it is if all are short, and otherwise as a percentage. */
export function shareWriter(fractions) {
  const areShort = fractions.every((fraction) => fraction.length <= SHORT_FRACTION);
  return areShort ? (fraction) => fraction : (fraction) => percent(approximate(fraction));
}

/** What a draft's cells hold: "letters", "margins", or the number that its scores are out of. */
export function unitOf({ rules, outOf }) {
  if (outOf > 1) return outOf;
  return rules.every(({ weight }) => weight === 1) ? "letters" : (outOf ?? "margins");
}

export const isScore = (unit) => typeof unit === "number";

export const scoreOf = (margin, outOf) => Number(((outOf + margin) / 2).toFixed(7));

const scoreText = (margin, outOf) => `${Number(scoreOf(margin, outOf).toPrecision(3))}`;

/** `W`, `+2.5` or `60`. */
export function cellText(margin, unit) {
  if (isScore(unit)) return scoreText(margin, unit);
  if (unit === "letters") return "LTW"[Math.sign(margin) + 1];
  return ["−", "", "+"][Math.sign(margin) + 1] + brief(Math.abs(margin));
}

/** `Rock beats Lizard`, `Ryu loses to Ken by 2.5` or `Rush beats Wall 60–40`. */
export function outcome(first, second, margin, unit) {
  const said = `${first} ${["loses to", "ties with", "beats"][Math.sign(margin) + 1]} ${second}`;
  if (isScore(unit)) return `${said} ${scoreText(margin, unit)}–${scoreText(-margin, unit)}`;
  return unit === "letters" || margin === 0 ? said : `${said} by ${IN_FULL.format(Math.abs(margin))}`;
}

/** The same for a cell of `chartOf`, which may be undecided. */
export function cellSentence(first, second, { state, margin = 0 }, unit) {
  if (state === "missing") return `${first} has no rule against ${second}`;
  if (state === "contradicted") return `${first} has conflicting rules against ${second}`;
  return outcome(first, second, margin, unit);
}
