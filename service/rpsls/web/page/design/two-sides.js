// A game of two sides. The first has the rows, and a payoff is what it gains.

import { draftOf, finder, movesRevised, movesWith, stateOf } from "./draft.js";

export const blankSides = () => ({
  ...draftOf(),
  sides: ["Attacker", "Defender"].map((name) => ({ name, moves: [] })),
  payoffs: [],
});

export const axesOf = ({ sides }) => sides;

export const cellsOf = ({ payoffs }) =>
  payoffs.map((row) =>
    row.map((margin) => (margin === null ? { state: "missing" } : { state: stateOf(margin), margin })),
  );

export const withFigure = (draft, i, j, margin) => ({
  ...draft,
  payoffs: draft.payoffs.with(i, draft.payoffs[i].with(j, margin)),
});

export const reversed = (draft) => eachPayoff(draft, (payoff) => payoff && -payoff);

export const missingTied = (draft) => eachPayoff(draft, (payoff) => payoff ?? 0);

export const withSide = (draft, side, part) => ({
  ...draft,
  sides: draft.sides.with(side, { ...draft.sides[side], ...part }),
});

export function addMove(draft, name, side) {
  const grown = withSide(draft, side, { moves: movesWith(draft.sides[side], name) });
  return eachPayoff(grown, (payoff) => payoff);
}

export function removeMove(draft, i, side) {
  const payoffs = side ? draft.payoffs.map((row) => row.toSpliced(i, 1)) : draft.payoffs.toSpliced(i, 1);
  return { ...withSide(draft, side, { moves: draft.sides[side].moves.toSpliced(i, 1) }), payoffs };
}

export const reviseMove = (draft, i, words, side) =>
  withSide(draft, side, { moves: movesRevised(draft.sides[side], i, words) });

/** A file's game, with null for each payoff that the file left in doubt. The server gives a number even for those. */
export function withoutDoubtful(ruleSet, findings) {
  const { sides, payoffs } = ruleSet;
  const [findRow, findColumn] = sides.map(finder);
  const doubts = findings.filter(({ code }) => code === "missing-pair" || code === "contradiction");
  const named = new Set(doubts.map(({ moves: [a = "", b = ""] }) => `${findRow(a)} ${findColumn(b)}`));
  // Past a hundred the server only counts them, and then any tie may be one.
  const areCounted = doubts.some(({ moves }) => !moves.length);
  const isShifted = (i) => payoffs.length !== sides[0].moves.length || payoffs[i].length !== sides[1].moves.length;
  return eachPayoff(ruleSet, (payoff, i, j) =>
    isShifted(i) || named.has(`${i} ${j}`) || (areCounted && !payoff) ? null : payoff,
  );
}

/** With `payoff(old, i, j)` for every pair of the sides' moves. */
function eachPayoff(draft, payoff) {
  const [rows, columns] = draft.sides.map((side) => side.moves);
  const payoffs = rows.map((_, i) => columns.map((_, j) => payoff(draft.payoffs[i]?.[j] ?? null, i, j)));
  return { ...draft, payoffs };
}
