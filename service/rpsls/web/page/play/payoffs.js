// What the moves of a game are worth.

import { h } from "../shell/dom.js";
import { figure, listed } from "../shell/words.js";

// A larger table is slow to draw, and hard to read.
const MAX_CELLS = 400;

/** The size of each win, from the least. */
export const weightsOf = ({ rules, payoffs }) =>
  (payoffs?.flat().map(Math.abs).filter(Boolean) ?? rules.map(({ weight }) => weight)).sort((a, b) => a - b);

export const isWeighted = (ruleSet) => new Set(weightsOf(ruleSet)).size > 1;

/** A game of two sides as one of them sees it. `gains[i][j]` is what its move i gains against the rival's move j. */
export function sideOf({ sides, payoffs }, sideName) {
  const [first, second] = sides;
  if (sideName === first.name) return { ...first, rival: second, gains: payoffs };
  return { ...second, rival: first, gains: second.moves.map((_, j) => payoffs.map((row) => -row[j])) };
}

export const legendOf = ({ name, rival }) => `A plus goes to ${name}, and a minus to ${rival.name}.`;

export const fitsGrid = ({ moves, rival }) => moves.length * rival.moves.length <= MAX_CELLS;

/** For each move's name, what it gains: `gains +2 against Left and −1 against Right`. */
export function gainsOf({ moves, rival, gains }) {
  const phrase = (row) => listed(row.map((gain, j) => `${signed(gain)} against ${rival.moves[j].name}`));
  return new Map(moves.map(({ name }, i) => [name, `gains ${phrase(gains[i])}`]));
}

/** A side's payoffs, with the button of each of its moves at the start of a row. */
export function payoffGrid({ name, moves, rival, gains }, buttons) {
  const cell = (gain) => h(gain > 0 ? "td.gain" : gain < 0 ? "td.loss" : "td", signed(gain));
  const rivals = rival.moves.map((move) => h("th", { scope: "col" }, move.name));
  const rows = moves.map((move, i) => h("tr", h("th", { scope: "row" }, buttons.get(move.name)), gains[i].map(cell)));
  const corner = h("th", { scope: "col", rowspan: 2 }, name);
  const head = [
    h("tr", corner, h("th", { scope: "colgroup", colspan: rivals.length }, `If ${rival.name} plays`)),
    h("tr", rivals),
  ];
  return { element: h("div.payoffs", h("table", h("thead", head), h("tbody", rows))) };
}

const signed = (gain) => `${gain > 0 ? "+" : gain < 0 ? "−" : ""}${figure(Math.abs(gain))}`;
