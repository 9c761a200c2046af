// A match in words. `side` is the reader's seat, and a spectator has none.

import { counted, duration } from "../shell/words.js";
import { isBeingRead, mention, seatLabel, textOf } from "../tournament/labels.js";

export const SIDES = ["a", "b"];
const BOTS = { optimal: "Optimal bot", adaptive: "Adaptive bot" };

export const other = (side) => (side === "a" ? "b" : "a");

export const isFull = ({ seats }) => seats.a.joined && seats.b.joined;

export const isToMove = ({ status, seats }, side) => status === "committing" && !seats[side].committed;

export function labelOf(match, seat) {
  const { joined, name, player } = match.seats[seat];
  const unnamed = joined ? `Player ${seat.toUpperCase()}` : "Open seat";
  return (
    seatLabel(match, seat) ?? { name: (seat === "b" && BOTS[match.opponent]) || name || player || unnamed, suffix: "" }
  );
}

export const nameOf = (match, seat) => textOf(labelOf(match, seat));

/** The name, for the middle of a sentence. A long one is cut, or it would push the moves off a phone's screen. */
export const named = (match, seat) => mention(labelOf(match, seat), 20);

export const lengthOf = ({ best_of, rounds }) => (rounds ? counted(rounds, "round") : `Best of ${best_of}`);

export function termsOf(terms) {
  const { turn_seconds, start_seconds } = terms;
  const first = start_seconds === turn_seconds ? "" : `, ${duration(start_seconds)} for the first`;
  return `${lengthOf(terms)} · ${duration(turn_seconds)} a turn${first}`;
}

export function doingOf({ status, seats }, seat) {
  if (status === "committing") return seats[seat].committed ? "Locked in" : "Choosing…";
  if (status === "revealing") return seats[seat].revealed ? "Revealed" : "Revealing…";
  return "";
}

export function outcomeOf(match, { outcome }, side) {
  return outcome === "draw" ? "Nobody scores" : outcome === side ? "You score" : `${named(match, outcome)} scores`;
}

/** In a word or two, for a list of matches. */
export function standingOf(match, side) {
  const { result, status } = match;
  if (result) return { [side]: "Won", [other(side)]: "Lost", draw: "Drawn", void: "No result" }[result.outcome];
  return status === "waiting" ? "Waiting" : isToMove(match, side) ? "Your move" : "Their move";
}

/** What is going on: `[headline, detail]`. `move` is what the reader has chosen this round. */
export function promptOf(match, side, { move, handedOver, connected, searching } = {}) {
  const { status, result, seats } = match;
  if (searching) return searchOf(match);
  if (result) return [resultOf(match, side), reasonOf(match, side)];
  if (match.rematch_of && status === "waiting") {
    return ["A rematch is offered", `It starts when ${named(match, other(match.offered_by))} accepts.`];
  }
  if (status === "waiting") return ["Waiting for an opponent", "The match starts when the second seat is taken."];
  if (!side) {
    return status === "committing"
      ? ["The players are choosing", "Nobody sees a move until both are locked in."]
      : ["Both moves are locked in", "Now each is revealed."];
  }
  if (!seats[side].committed) {
    if (!move) return ["Choose your move", "It is secret until both are locked in."];
    return connected
      ? [`You chose ${move}`, "Sending…"]
      : [`${move} is not sent yet`, "Reconnecting. Keep this page open."];
  }
  if (!move) return ["Your move is locked in", "It was chosen on another device."];
  const waiting = `Waiting for ${named(match, other(side))} to ${status === "committing" ? "choose" : "reveal"}.`;
  if (handedOver) return [`You chose ${move}`, `${waiting} The server holds your move, so you can leave.`];
  return [`You chose ${move}`, connected ? waiting : "Reconnecting. Keep this page open to reveal it."];
}

function searchOf({ result, start_seconds }) {
  if (!result) return ["Searching for a stranger…", "They must pick the same game and terms. Leaving ends the search."];
  return result.reason === "expired"
    ? ["Nobody was found", `Nobody picked the same game and terms within ${duration(start_seconds)}.`]
    : ["The search has stopped", "Nobody can be paired with you now."];
}

function resultOf(match, side) {
  const { outcome } = match.result;
  if (outcome === "void") return "No result";
  if (outcome === "draw") return "The match is a draw";
  return outcome === side ? "You win the match" : `${named(match, outcome)} wins the match`;
}

function reasonOf(match, side) {
  const { result, seats, rounds } = match;
  if (!isFull(match)) {
    if (match.rematch_of) return "The rematch is off.";
    return result.reason === "expired" ? "Nobody joined in time." : "The match was cancelled.";
  }
  const who = (seat) => (seat === side ? "You" : named(match, seat));
  const [high, low] = SIDES.map((seat) => seats[seat].score).sort((a, b) => b - a);
  const loser = who(other(result.outcome));
  const { left } = labelOf(match, other(result.outcome));
  if (match.tournament && ["resigned", "walkover"].includes(result.reason) && (left || isBeingRead(match))) {
    // A tournament resigns for a player who leaves it, so only the tournament knows why this one conceded.
    if (!left) return "";
    const removed = `The organiser removed ${loser === "You" ? "you" : loser} from the tournament.`;
    return left === "removed" ? removed : `${loser} withdrew from the tournament.`;
  }
  const idle = SIDES.filter((seat) => !seats[seat].committed);
  const late = idle.length === 1 ? `${who(idle[0])} did not make` : "Neither player made";
  const score = `The final score is ${high}–${low}.`;
  const reasons = {
    score,
    "round-limit": rounds ? score : `It reached its limit of ${match.max_rounds} rounds at ${high}–${low}.`,
    timeout: `${result.outcome === "void" ? "Both players" : loser} ran out of time.`,
    resigned: `${loser} resigned.`,
    walkover: `${loser} did not play.`,
    aborted: "The organiser stopped the match.",
    expired: `${late} a first move in time.`,
    cancelled: `The match was cancelled.${idle.length === 1 ? ` ${late} a first move.` : ""}`,
  };
  return reasons[result.reason] ?? "";
}
