// What differs between the three kinds of draft. Each kind's module has these functions, which take a draft first:
//
//   axesOf      what holds the rows' moves, and the columns'
//   cellsOf     `{state, margin}` for each row against each column, with `locked` and `multiplier` where they apply
//   withFigure  the draft with another margin or multiplier in one cell
//   reversed    the draft with its winners and losers swapped
//   missingTied the draft with a tie for each undecided pair, which a chart of multipliers never has
//   addMove, removeMove, reviseMove, whose last argument is 0 for the rows' side and 1 for the columns'

import { namesOf } from "./draft.js";
import * as multipliers from "./multipliers.js";
import * as oneChart from "./one-chart.js";
import * as twoSides from "./two-sides.js";

export const kindOf = (draft) => (draft.sides ? twoSides : draft.multipliers ? multipliers : oneChart);

export const axesOf = (draft) => kindOf(draft).axesOf(draft);

export const cellsOf = (draft) => kindOf(draft).cellsOf(draft);

/** Whether a pair's two cells say one thing, so that a click can change who wins. */
export const isMadeOfRules = (draft) => kindOf(draft) === oneChart;

export const hasEnoughMoves = (draft) => axesOf(draft).every(({ moves }) => moves.length >= (draft.sides ? 1 : 2));

/** `Rock`, or with two sides `Kicker’s Left`. */
export const labelOf = ({ side, name }) => (side ? `${side}’s ${name}` : name);

/** The labels of the rows' moves, and of the columns'. */
export const labelsOf = (draft) =>
  axesOf(draft).map((axis) => namesOf(axis).map((name) => labelOf({ side: draft.sides && axis.name, name })));

/** The labels of each pair that has no payoff yet. The server cannot be sent such a draft. */
export function openPayoffs(draft) {
  const [rows, columns] = labelsOf(draft);
  return (draft.payoffs ?? []).flatMap((row, i) =>
    row.flatMap((payoff, j) => (payoff === null ? [[rows[i], columns[j]]] : [])),
  );
}

export const canBeSent = (draft) => hasEnoughMoves(draft) && !openPayoffs(draft).length;
