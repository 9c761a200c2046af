// Phrasing.

const LISTS = { and: new Intl.ListFormat("en-GB"), or: new Intl.ListFormat("en-GB", { type: "disjunction" }) };
const DATES = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
const FIGURES = new Intl.NumberFormat("en", { maximumFractionDigits: 6 });
const UNITS = [
  [86400, "day"],
  [3600, "hour"],
  [60, "minute"],
  [1, "second"],
];

export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const listed = (words, last = "and") => LISTS[last].format(words);

/** A weight or a total, with all of its decimals. */
export const figure = (number) => FIGURES.format(number);

export const titleOf = ({ name, moves, sides }) =>
  name ?? (sides ? `${sides[0].name} against ${sides[1].name}` : `A game of ${counted(moves.length, "move")}`);

/** A pasted name may hold a tab or another control character, which the server refuses. */
export const oneLine = (typed) => typed.replace(/[\p{Cc}\ufffe\uffff]+/gu, " ").trim();

/** A name for the middle of a sentence, which a right-to-left one would otherwise reorder. */
export const isolated = (name) => `\u2068${name}\u2069`;

export function shortened(text, length) {
  const letters = Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

export const dated = (time) => DATES.format(new Date(time));

/** `90 seconds`, `2 minutes`. */
export function duration(seconds) {
  const [size, unit] = UNITS.find(([size]) => seconds % size === 0);
  return counted(seconds / size, unit);
}

/** Near enough to the way the server compares names. */
export const folded = (name) => name.normalize("NFKC").trim().toUpperCase().toLowerCase();
