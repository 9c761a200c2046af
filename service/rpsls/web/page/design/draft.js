// A game under design, right or wrong. Each edit returns a new draft.
//
// A draft is a rule set and four more things:
//   multipliers  what each move's attack on each move is multiplied by, if the rules follow from such a chart
//   locks        the pairs of names that a repair must leave alone
//   limits       what else a repair must obey, in the server's terms
//   shelved      rules that were replaced, so that one which comes back has its verb and weight again
// A rule whose verb is null is still waiting for one, and a payoff that is null is undecided.

import { folded } from "../shell/words.js";

const MAX_MOVES = 255;
export const PLAIN_VERB = "beats";

const BLANK = { name: null, credit: null, out_of: null, moves: [], rules: [], ties: [] };

export function draftOf(ruleSet = BLANK, multipliers = null) {
  return { ...ruleSet, multipliers, locks: [], limits: {}, shelved: [] };
}

export function ruleSetOf({ name, credit, out_of, moves, rules, ties, sides, payoffs }) {
  return { name, credit, out_of, ...(sides ? { sides, payoffs } : { moves, rules, ties }) };
}

/** `holder` is a draft of one chart, or a side. */
export const namesOf = (holder) => holder.moves.map((move) => move.name);

export const isWeighted = ({ rules }) => new Set(rules.map((rule) => rule.weight)).size > 1;

export const hasVerbs = (rules) => rules.some(({ verb }) => verb && verb !== PLAIN_VERB);

/** Whether the designer has begun to give the rules verbs. */
export const isWorded = ({ rules, shelved }) => hasVerbs([...rules, ...shelved]);

/** The rules, with null for each verb that is yet to be chosen. Until one has been, "beats" is no choice. */
export const rulesToWord = (draft) =>
  isWorded(draft) ? draft.rules : draft.rules.map((rule) => ({ ...rule, verb: null }));

/** To the six decimals that the server keeps. */
export const rounded = (number) => Number(number.toFixed(6));

export const stateOf = (margin) => ["loss", "tie", "win"][Math.sign(margin) + 1];

/** A move's position, by any of its names. A faulty rule keeps the spelling that its file had. */
export function finder({ moves }) {
  const spellings = moves.flatMap(({ name, aliases = [] }, i) => [name, ...aliases].map((each) => [each, i])).reverse();
  const exact = new Map(spellings);
  const loose = new Map(spellings.map(([name, i]) => [folded(name), i]));
  return (name) => exact.get(name) ?? loose.get(folded(name));
}

/** The holder's moves, and one more. */
export function movesWith(holder, name) {
  if (holder.moves.length >= MAX_MOVES) throw new Error(`A player can have at most ${MAX_MOVES} moves.`);
  checkFree(holder, name);
  return [...holder.moves, { name }];
}

/** The holder's moves, with other words for one. */
export function movesRevised(holder, i, { name, gesture }) {
  checkFree(holder, name, i);
  const aliases = holder.moves[i].aliases?.filter((alias) => folded(alias) !== folded(name));
  return holder.moves.with(i, { name, aliases, gesture });
}

function checkFree(holder, name, own) {
  const taken = finder(holder)(name);
  if (taken !== undefined && taken !== own) throw new Error(`“${name}” already names a move.`);
}
