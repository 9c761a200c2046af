// A game under design, right or wrong. Each edit returns a new draft.
//
// A draft is a rule set and four more things:
//   outOf     what a pair's two scores add up to, or null if the weights are plain margins
//   locks     the pairs of names that a repair must leave alone
//   limits    what else a repair may not do, in the server's terms
//   shelved   rules that were replaced, so that one which comes back has its verb and weight again
// A rule whose verb is null is still waiting for one.

import { folded } from "../shell/words.js";

const MAX_MOVES = 255;
export const MIN_MOVES = 2;
export const PLAIN_VERB = "beats";

const BLANK = { name: null, credit: null, moves: [], rules: [], ties: [] };

export const draftOf = (ruleSet = BLANK, outOf = null) => ({ ...ruleSet, outOf, locks: [], limits: {}, shelved: [] });

export const ruleSetOf = ({ name, credit, moves, rules, ties }) => ({ name, credit, moves, rules, ties });

export const namesOf = ({ moves }) => moves.map((move) => move.name);

export const isWeighted = ({ rules }) => new Set(rules.map((rule) => rule.weight)).size > 1;

export const hasVerbs = (rules) => rules.some(({ verb }) => verb && verb !== PLAIN_VERB);

/** The weight of a new win. Equal weights stay equal. */
export const lightest = ({ rules }) =>
  rules.reduce((least, { weight }) => Math.min(least, weight), rules[0]?.weight ?? 1);

/** What the draft says of each row's move against each column's: `{state, margin, locked}`. */
export function chartOf(draft) {
  const find = finder(draft);
  const chart = draft.moves.map((_, i) => draft.moves.map((_, j) => ({ state: i === j ? "self" : "missing" })));
  function enter(i, j, state, margin) {
    if (i === undefined || j === undefined || i === j) return;
    const known = chart[i][j];
    const agrees = known.state === "missing" || known.margin === margin;
    chart[i][j] = agrees ? { state, margin } : { state: "contradicted" };
  }
  for (const { winner, loser, weight } of draft.rules) {
    enter(find(winner), find(loser), "win", weight);
    enter(find(loser), find(winner), "loss", -weight);
  }
  for (const [i, j] of draft.ties.map((pair) => pair.map(find))) {
    enter(i, j, "tie", 0);
    enter(j, i, "tie", 0);
  }
  for (const [i, j] of draft.locks.map((pair) => pair.map(find))) chart[i][j].locked = chart[j][i].locked = true;
  return chart;
}

/** The names of each pair whose cell passes `test(cell, i, j)`. */
export function pairsWhere(draft, test) {
  const names = namesOf(draft);
  return chartOf(draft).flatMap((row, i) =>
    row.flatMap((cell, j) => (i < j && test(cell, i, j) ? [[names[i], names[j]]] : [])),
  );
}

/** Other rules and ties for the same moves. A win that the draft has, or once had, keeps its verb. */
export function withRules(draft, { rules, ties }) {
  const find = finder(draft);
  const key = ({ winner, loser }) => `${find(winner) ?? winner}\n${find(loser) ?? loser}`;
  const known = new Map([...draft.shelved, ...draft.rules].map((rule) => [key(rule), rule]));
  const worded = hasVerbs([...known.values()]);
  const staying = new Set(rules.map(key));
  return {
    ...draft,
    rules: rules.map((rule) => ({ ...rule, verb: known.get(key(rule))?.verb ?? (worded ? null : PLAIN_VERB) })),
    ties,
    shelved: [...known.values()].filter((rule) => !staying.has(key(rule)) && (worded || rule.weight !== 1)),
  };
}

/** Replaces all that is said of a pair with a win, a loss or a tie for move `i`. */
export function decide(draft, i, j, state) {
  const isPair = pairTest(draft, i, j);
  const isAbout = ({ winner, loser }) => isPair([winner, loser]);
  const rules = draft.rules.filter((rule) => !isAbout(rule));
  const ties = draft.ties.filter((pair) => !isPair(pair));
  const pair = [draft.moves[i].name, draft.moves[j].name];
  if (state === "tie") return withRules(draft, { rules, ties: [...ties, pair] });
  const [winner, loser] = state === "win" ? pair : pair.toReversed();
  const weight = [...draft.shelved, ...draft.rules].findLast(isAbout)?.weight ?? lightest(draft);
  return withRules(draft, { rules: [...rules, { winner, loser, weight }], ties });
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
  if (draft.moves.length >= MAX_MOVES) throw new Error(`A game has at most ${MAX_MOVES} moves.`);
  checkFree(draft, name);
  return { ...(isBalanced(draft) ? allLocked(draft) : draft), moves: [...draft.moves, { name }] };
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

export function reviseMove(draft, i, { name, gesture }) {
  checkFree(draft, name, i);
  const find = finder(draft);
  const renamed = (old) => (find(old) === i ? name : old);
  const inRule = (rule) => ({ ...rule, winner: renamed(rule.winner), loser: renamed(rule.loser) });
  const aliases = draft.moves[i].aliases?.filter((alias) => folded(alias) !== folded(name));
  return {
    ...draft,
    moves: draft.moves.with(i, { name, aliases, gesture }),
    rules: draft.rules.map(inRule),
    shelved: draft.shelved.map(inRule),
    ties: draft.ties.map((pair) => pair.map(renamed)),
    locks: draft.locks.map((pair) => pair.map(renamed)),
  };
}

/** A move's position, by any of its names. A faulty rule keeps the spelling that its file had. */
export function finder({ moves }) {
  const spellings = moves.flatMap(({ name, aliases = [] }, i) => [name, ...aliases].map((each) => [each, i])).reverse();
  const exact = new Map(spellings);
  const loose = new Map(spellings.map(([name, i]) => [folded(name), i]));
  return (name) => exact.get(name) ?? loose.get(folded(name));
}

function pairTest(draft, i, j) {
  const find = finder(draft);
  return ([a, b]) => (find(a) === i && find(b) === j) || (find(a) === j && find(b) === i);
}

function isBalanced(draft) {
  // In millionths, as the server counts. An undecided pair has no margin, and makes the sum NaN.
  const net = (row) => row.reduce((sum, cell) => sum + (cell.state === "self" ? 0 : Math.round(cell.margin * 1e6)), 0);
  return draft.rules.length > 0 && chartOf(draft).every((row) => net(row) === 0);
}

function checkFree(draft, name, own) {
  const holder = finder(draft)(name);
  if (holder !== undefined && holder !== own) throw new Error(`“${name}” already names a move.`);
}
