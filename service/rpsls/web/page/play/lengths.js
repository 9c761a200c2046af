// The lengths of match that suit a game.

import { isWeighted, weightsOf } from "./payoffs.js";
import { lengthOf } from "./wording.js";

const BEST_OF = [1, 3, 5, 7, 9, 21, 101];
// They are even, so that each player has each side of a game equally often.
const ROUNDS = [2, 6, 10, 20];
const SHORTEST_RACE_WINS = 3;
const RACES = 4;
// 1, 2, 5, 10 and so on, from the least weight that there can be.
const TARGETS = Array.from({ length: 12 }, (_, n) => [1, 2, 5].map((digit) => Number(`${digit}e${n - 6}`))).flat();

/** Each length's terms by its label, and the label of the one to start with. */
export function lengthsOf(ruleSet) {
  const [offered, usual] = choices(ruleSet);
  return { lengths: new Map(offered.map((terms) => [lengthOf(terms), terms])), usual: lengthOf(usual) };
}

function choices(ruleSet) {
  const weights = weightsOf(ruleSet);
  const fixed = ROUNDS.map((rounds) => ({ rounds }));
  if (!weights.length) return [fixed, fixed[0]];
  if (!isWeighted(ruleSet)) {
    // The server's own limit on rounds may be odd, which it refuses for two sides in a search or a tournament.
    const series = BEST_OF.map((n) => ({ best_of: n, ...(ruleSet.sides && { max_rounds: Math.max(100, 6 * n) }) }));
    return [series, series[1]];
  }
  const typical = weights[weights.length >> 1];
  const targets = TARGETS.filter((target) => target >= SHORTEST_RACE_WINS * typical).slice(0, RACES);
  const races = targets.map((first_to) => ({ first_to }));
  return [[...races, ...fixed], ruleSet.sides ? fixed[2] : races[1]];
}
