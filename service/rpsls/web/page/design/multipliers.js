// A chart of attack multipliers. Its rules follow from it: a pair's margin is the difference of its two cells.

import { namesOf, rounded } from "./draft.js";
import * as oneChart from "./one-chart.js";

export { axesOf, reviseMove } from "./one-chart.js";

/** What an ordinary attack is multiplied by: 1, or in a chart of percentages 100. */
export function neutralOf({ multipliers }) {
  const values = multipliers.flat();
  return 2 * values.filter((value) => value > 10).length > values.length ? 100 : 1;
}

export const cellsOf = (draft) =>
  oneChart.cellsOf(draft).map((row, i) => row.map((cell, j) => ({ ...cell, multiplier: draft.multipliers[i][j] })));

export const withFigure = (draft, i, j, multiplier) =>
  withMultipliers(draft, draft.multipliers.with(i, draft.multipliers[i].with(j, multiplier)));

export const reversed = (draft) =>
  withMultipliers(
    draft,
    draft.multipliers.map((_, j) => draft.multipliers.map((row) => row[j])),
  );

/** The new move's attacks, and those on it, are ordinary ones. */
export function addMove(draft, name) {
  const grown = oneChart.addMove(draft, name);
  const neutral = neutralOf(draft);
  const multipliers = grown.moves.map((_, i) => grown.moves.map((_, j) => draft.multipliers[i]?.[j] ?? neutral));
  return withMultipliers(grown, multipliers);
}

export function removeMove(draft, i) {
  const multipliers = draft.multipliers.toSpliced(i, 1).map((row) => row.toSpliced(i, 1));
  return { ...oneChart.removeMove(draft, i), multipliers };
}

/** Whether these are the multipliers of the draft's rules. */
export function fit(draft, multipliers) {
  const isSquare = [multipliers, ...multipliers].every(({ length }) => length === draft.moves.length);
  const agrees = ({ margin = 0 }, i, j) => margin === marginIn(multipliers, i, j);
  return isSquare && oneChart.cellsOf(draft).every((row, i) => row.every((cell, j) => agrees(cell, i, j)));
}

const marginIn = (multipliers, i, j) => rounded(rounded(multipliers[i][j]) - rounded(multipliers[j][i]));

function withMultipliers(draft, multipliers) {
  const names = namesOf(draft);
  const [wins, ties] = [[], []];
  for (const [i, winner] of names.entries()) {
    for (const [j, loser] of names.entries()) {
      const weight = marginIn(multipliers, i, j);
      if (weight > 0) wins.push({ winner, loser, weight });
      else if (weight === 0 && i < j) ties.push([winner, loser]);
    }
  }
  return { ...oneChart.withRules(draft, { rules: wins, ties }), multipliers };
}
