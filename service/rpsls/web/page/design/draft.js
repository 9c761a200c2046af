// A rule set under design, right or wrong. Each edit returns a new draft.

import { folded } from "../shell/words.js";

const MAX_MOVES = 255;

/** What the draft says of each row's move against each column's: `{state, weight}`. */
export function chartOf(draft) {
  const find = finder(draft);
  const chart = draft.moves.map((_, i) => draft.moves.map((_, j) => ({ state: i === j ? "self" : "missing" })));
  function enter(i, j, state, weight) {
    if (i === undefined || j === undefined || i === j) return;
    const known = chart[i][j];
    const agrees = known.state === "missing" || (known.state === state && known.weight === weight);
    chart[i][j] = agrees ? { state, weight } : { state: "contradicted" };
  }
  for (const { winner, loser, weight } of draft.rules) {
    enter(find(winner), find(loser), "win", weight);
    enter(find(loser), find(winner), "loss", weight);
  }
  for (const [first, second] of draft.ties) {
    enter(find(first), find(second), "tie");
    enter(find(second), find(first), "tie");
  }
  return chart;
}

export const isWeighted = ({ rules }) => new Set(rules.map((rule) => rule.weight)).size > 1;

/** Replaces all that is said of a pair with a win, a loss or a tie for move `i`. */
export function decide(draft, i, j, state, weight = 1) {
  const [first, second] = [draft.moves[i].name, draft.moves[j].name];
  const rest = without(draft, (a, b) => (a === i && b === j) || (a === j && b === i));
  if (state === "tie") return { ...rest, ties: [...rest.ties, [first, second]] };
  const [winner, loser] = state === "win" ? [first, second] : [second, first];
  return { ...rest, rules: [...rest.rules, { winner, loser, verb: "beats", weight }] };
}

export function addMove(draft, name) {
  if (draft.moves.length >= MAX_MOVES) throw new Error(`A game has at most ${MAX_MOVES} moves.`);
  checkFree(draft, name);
  return { ...draft, moves: [...draft.moves, { name }] };
}

export function removeMove(draft, i) {
  return { ...without(draft, (a, b) => a === i || b === i), moves: draft.moves.toSpliced(i, 1) };
}

export function renameMove(draft, i, name) {
  checkFree(draft, name, i);
  const find = finder(draft);
  const renamed = (old) => (find(old) === i ? name : old);
  const aliases = draft.moves[i].aliases?.filter((alias) => folded(alias) !== folded(name));
  return {
    ...draft,
    moves: draft.moves.with(i, { ...draft.moves[i], name, aliases }),
    rules: draft.rules.map((rule) => ({ ...rule, winner: renamed(rule.winner), loser: renamed(rule.loser) })),
    ties: draft.ties.map((pair) => pair.map(renamed)),
  };
}

export function reversed(draft) {
  return { ...draft, rules: draft.rules.map((rule) => ({ ...rule, winner: rule.loser, loser: rule.winner })) };
}

export function missingTied(draft) {
  const names = draft.moves.map((move) => move.name);
  const missing = chartOf(draft).flatMap((row, i) =>
    row.flatMap(({ state }, j) => (i < j && state === "missing" ? [[names[i], names[j]]] : [])),
  );
  return { ...draft, ties: [...draft.ties, ...missing] };
}

/** A move's position, by any of its names. A faulty rule keeps the spelling that its file had. */
export function finder({ moves }) {
  const spellings = moves.flatMap(({ name, aliases = [] }, i) => [name, ...aliases].map((each) => [each, i])).reverse();
  const exact = new Map(spellings);
  const loose = new Map(spellings.map(([name, i]) => [folded(name), i]));
  return (name) => exact.get(name) ?? loose.get(folded(name));
}

function without(draft, isAbout) {
  const find = finder(draft);
  return {
    ...draft,
    rules: draft.rules.filter((rule) => !isAbout(find(rule.winner), find(rule.loser))),
    ties: draft.ties.filter((pair) => !isAbout(...pair.map(find))),
  };
}

function checkFree(draft, name, own) {
  const holder = finder(draft)(name);
  if (holder !== undefined && holder !== own) throw new Error(`“${name}” already names a move.`);
}
