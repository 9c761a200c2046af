// A game of one chart, in which a rule or a tie decides each pair of moves.

import { finder, isWorded, movesRevised, movesWith, namesOf, stateOf } from "./draft.js";

export const axesOf = (draft) => [draft, draft];

/** The weight of a new win. Equal weights stay equal. */
export const lightest = ({ rules }) =>
  rules.reduce((least, { weight }) => Math.min(least, weight), rules[0]?.weight ?? 1);

/** What the draft says of each row's move against each column's: `{state, margin, locked}`. */
export function cellsOf(draft) {
  const find = finder(draft);
  const chart = draft.moves.map((_, i) => draft.moves.map((_, j) => ({ state: i === j ? "self" : "missing" })));
  function enter(i, j, margin) {
    if (i === undefined || j === undefined || i === j) return;
    const known = chart[i][j];
    const agrees = known.state === "missing" || known.margin === margin;
    chart[i][j] = agrees ? { state: stateOf(margin), margin } : { state: "contradicted" };
  }
  for (const { winner, loser, weight } of draft.rules) {
    enter(find(winner), find(loser), weight);
    enter(find(loser), find(winner), -weight);
  }
  for (const [i, j] of draft.ties.map((pair) => pair.map(find))) {
    enter(i, j, 0);
    enter(j, i, 0);
  }
  for (const [i, j] of draft.locks.map((pair) => pair.map(find))) chart[i][j].locked = chart[j][i].locked = true;
  return chart;
}

/** The names of each pair whose cell passes `test(cell, i, j)`. */
export function pairsWhere(draft, test) {
  const names = namesOf(draft);
  return cellsOf(draft).flatMap((row, i) =>
    row.flatMap((cell, j) => (i < j && test(cell, i, j) ? [[names[i], names[j]]] : [])),
  );
}

/** Other rules and ties for the same moves. A win that the draft has, or once had, keeps its verb. */
export function withRules(draft, { rules, ties }) {
  const find = finder(draft);
  const key = ({ winner, loser }) => `${find(winner) ?? winner}\n${find(loser) ?? loser}`;
  const known = new Map([...draft.shelved, ...draft.rules].map((rule) => [key(rule), rule]));
  const worded = isWorded(draft);
  const staying = new Set(rules.map(key));
  return {
    ...draft,
    rules: rules.map((rule) => ({ ...rule, verb: known.get(key(rule))?.verb ?? null })),
    ties,
    shelved: [...known.values()].filter((rule) => !staying.has(key(rule)) && (worded || rule.weight !== 1)),
  };
}

/** Replaces all that is said of a pair with this margin for move `i`. */
export function withFigure(draft, i, j, margin) {
  const isPair = pairTest(draft, i, j);
  const rules = draft.rules.filter(({ winner, loser }) => !isPair([winner, loser]));
  const ties = draft.ties.filter((pair) => !isPair(pair));
  const pair = [draft.moves[i].name, draft.moves[j].name];
  if (!margin) return withRules(draft, { rules, ties: [...ties, pair] });
  const [winner, loser] = margin > 0 ? pair : pair.toReversed();
  return withRules(draft, { rules: [...rules, { winner, loser, weight: Math.abs(margin) }], ties });
}

/** The same with a win, a loss or a tie. A win has the weight that the pair last had. */
export function decide(draft, i, j, state) {
  const isPair = pairTest(draft, i, j);
  const last = [...draft.shelved, ...draft.rules].findLast(({ winner, loser }) => isPair([winner, loser]));
  return withFigure(draft, i, j, { win: 1, loss: -1, tie: 0 }[state] * (last?.weight ?? lightest(draft)));
}

export function reversed(draft) {
  const rules = draft.rules.map((rule) => ({ ...rule, winner: rule.loser, loser: rule.winner }));
  return withRules(draft, { rules, ties: draft.ties });
}

export function missingTied(draft) {
  return { ...draft, ties: [...draft.ties, ...pairsWhere(draft, ({ state }) => state === "missing")] };
}

export function toggleLock(draft, i, j) {
  const isPair = pairTest(draft, i, j);
  const others = draft.locks.filter((pair) => !isPair(pair));
  const wasLocked = others.length < draft.locks.length;
  return { ...draft, locks: wasLocked ? others : [...others, [draft.moves[i].name, draft.moves[j].name]] };
}

export const allLocked = (draft) => ({ ...draft, locks: pairsWhere(draft, ({ margin }) => margin !== undefined) });

export const unlocked = (draft) => ({ ...draft, locks: [] });

/** A balanced game that grows has its rules locked, so that a repair changes only the new pairs. */
export function addMove(draft, name) {
  return { ...(isBalanced(draft) ? allLocked(draft) : draft), moves: movesWith(draft, name) };
}

export function removeMove(draft, i) {
  const find = finder(draft);
  const pairStays = (pair) => pair.every((name) => find(name) !== i);
  const ruleStays = ({ winner, loser }) => pairStays([winner, loser]);
  return {
    ...draft,
    moves: draft.moves.toSpliced(i, 1),
    rules: draft.rules.filter(ruleStays),
    shelved: draft.shelved.filter(ruleStays),
    ties: draft.ties.filter(pairStays),
    locks: draft.locks.filter(pairStays),
  };
}

export function reviseMove(draft, i, words) {
  const find = finder(draft);
  const renamed = (old) => (find(old) === i ? words.name : old);
  const inRule = (rule) => ({ ...rule, winner: renamed(rule.winner), loser: renamed(rule.loser) });
  return {
    ...draft,
    moves: movesRevised(draft, i, words),
    rules: draft.rules.map(inRule),
    shelved: draft.shelved.map(inRule),
    ties: draft.ties.map((pair) => pair.map(renamed)),
    locks: draft.locks.map((pair) => pair.map(renamed)),
  };
}

function pairTest(draft, i, j) {
  const find = finder(draft);
  return ([a, b]) => (find(a) === i && find(b) === j) || (find(a) === j && find(b) === i);
}

function isBalanced(draft) {
  // In millionths, as the server counts. An undecided pair has no margin, and makes the sum NaN.
  const net = (row) => row.reduce((sum, cell) => sum + (cell.state === "self" ? 0 : Math.round(cell.margin * 1e6)), 0);
  return draft.rules.length > 0 && cellsOf(draft).every((row) => net(row) === 0);
}
