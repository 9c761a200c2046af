// A match in words. `side` is the reader's seat, or null for a spectator.

import { duration } from "../shell/words.js";

export const SIDES = ["a", "b"];
export const BOTS = { optimal: "Optimal bot", adaptive: "Adaptive bot" };

export const other = (side) => (side === "a" ? "b" : "a");

export function nameOf({ seats, opponent }, seat) {
  if (!seats[seat].joined) return "Open seat";
  return (seat === "b" && BOTS[opponent]) || (seats[seat].name ?? `Player ${seat.toUpperCase()}`);
}

export const termsOf = ({ best_of, turn_seconds }) => `Best of ${best_of} · ${duration(turn_seconds)} a turn`;

export function doingOf({ status, seats }, seat) {
  if (status === "committing") return seats[seat].committed ? "Locked in" : "Choosing…";
  if (status === "revealing") return seats[seat].revealed ? "Revealed" : "Revealing…";
  return "";
}

export function outcomeOf(match, { outcome }, side) {
  return outcome === "draw" ? "Nobody scores" : outcome === side ? "You score" : `${named(match, outcome)} scores`;
}

/** What is going on: `[headline, detail]`. `move` is what the reader has chosen this round. */
export function promptOf(match, side, move) {
  const { status, result } = match;
  if (result) return [resultOf(match, side), reasonOf(match, side)];
  if (status === "waiting") return ["Waiting for an opponent", "The match starts when the second seat is taken."];
  if (!side)
    return status === "committing"
      ? ["The players are choosing", "Nobody sees a move until both are locked in."]
      : ["Both moves are locked in", "Now each is revealed."];
  if (!move) return ["Choose your move", "It is secret until both are locked in."];
  return [
    `You chose ${move}`,
    `Waiting for ${named(match, other(side))} to ${status === "committing" ? "choose" : "reveal"}.`,
  ];
}

function resultOf(match, side) {
  const { outcome } = match.result;
  if (outcome === "void") return "No result";
  if (outcome === "draw") return "The match is a draw";
  return outcome === side ? "You win the match" : `${named(match, outcome)} wins the match`;
}

function reasonOf(match, side) {
  const { outcome, reason } = match.result;
  const loser = other(outcome) === side ? "You" : named(match, other(outcome));
  const [high, low] = SIDES.map((seat) => match.seats[seat].score).sort((a, b) => b - a);
  const reasons = {
    score: `The final score is ${high}–${low}.`,
    "round-limit": `It reached its limit of ${match.max_rounds} rounds at ${high}–${low}.`,
    timeout: `${outcome === "void" ? "Both players" : loser} ran out of time.`,
    resigned: `${loser} resigned.`,
    expired: "The match did not start in time.",
    cancelled: "The match was cancelled.",
  };
  return reasons[reason] ?? "";
}

// The isolates keep a right-to-left name from reordering the sentence round it.
const named = (match, seat) => `\u2068${nameOf(match, seat)}\u2069`;
