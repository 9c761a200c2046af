// Numbers as a designer reads them. Those that stand together are given in one unit.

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
