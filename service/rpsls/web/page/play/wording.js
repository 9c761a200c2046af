// A match in words. `side` is the reader's seat, and a spectator has none. A side of the game is a `sideName`.

import { counted, duration, figure, isolated } from "../shell/words.js";
import { isBeingRead, mention, seatLabel, textOf } from "../tournament/labels.js";

export const SIDES = ["a", "b"];
const BOTS = { optimal: "Optimal bot", adaptive: "Adaptive bot", scripted: "Scripted bot" };
export const CONCESSIONS = ["resigned", "walkover"];

export const other = (side) => (side === "a" ? "b" : "a");

export const isFull = ({ seats }) => seats.a.joined && seats.b.joined;

/** A rematch has both of its players before the second accepts. */
export const hasOpponent = (match) => isFull(match) || Boolean(match.rematch_of);

export const isOfferTo = ({ status, offered_by }, side) => status === "waiting" && offered_by === other(side);

/** Whether this is an offer of a rematch that ended unaccepted. */
export const isLapsed = (match) => Boolean(match.rematch_of && match.result) && !isFull(match);

const isByTotal = ({ first_to, rounds }) => Boolean(first_to || rounds);

/** What decides the match: the seat's total, or the rounds that it has won. A record from 1.1.0 has no total. */
export function pointsOf(match, seat) {
  const { score, total = score } = match.seats[seat];
  return figure(isByTotal(match) ? total : score);
}

/** What a round gave its winner, where that is not simply a round. */
export const worthOf = (match, { weight }) => (isByTotal(match) && weight ? figure(weight) : "");

export const isToMove = ({ status, seats }, side) => status === "committing" && !seats[side].committed;

export function labelOf(match, seat) {
  const { joined, name, player } = match.seats[seat];
  const unnamed = joined || match.rematch_of ? `Player ${seat.toUpperCase()}` : "Open seat";
  return (
    seatLabel(match, seat) ?? { name: (seat === "b" && BOTS[match.opponent]) || name || player || unnamed, suffix: "" }
  );
}

export const nameOf = (match, seat) => textOf(labelOf(match, seat));

/** The name, for the middle of a sentence. A long one is cut, or it would push the moves off a phone's screen. */
export const named = (match, seat) => mention(labelOf(match, seat), 20);

export function lengthOf({ best_of, first_to, rounds }) {
  if (first_to) return `First to ${figure(first_to)}`;
  return rounds ? counted(rounds, "round") : `Best of ${best_of}`;
}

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

export function outcomeOf(match, round, side) {
  const { outcome } = round;
  if (outcome === "draw") return "Nobody scores";
  return `${outcome === side ? "You score" : `${named(match, outcome)} scores`} ${worthOf(match, round)}`.trim();
}

export const offerOf = (offer) => `${named(offer, offer.offered_by)} offers a rematch`;

export function lapseOf(offer, side) {
  const { cancelled_by: seat, offered_by, result } = offer;
  if (!seat) return result.reason === "expired" ? "The rematch was not accepted in time." : "The rematch is off.";
  return `${seat === side ? "You" : named(offer, seat)} ${seat === offered_by ? "cancelled" : "declined"} the rematch.`;
}

/** In a word or two, for a list of matches. */
export function stateOf(match, side) {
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
      ? ["The players are choosing", whyPlayGoesOn(match) ?? "Nobody sees a move until both are locked in."]
      : ["Both moves are locked in", "Now each is revealed."];
  }
  if (!seats[side].committed) {
    const role = seats[side].side ? `You are ${isolated(seats[side].side)} this round.` : null;
    const detail = role ? [role, whyPlayGoesOn(match)].join(" ").trim() : "It is secret until both are locked in.";
    if (!move) return ["Choose your move", detail];
    return connected
      ? [`You chose ${move}`, "Sending…"]
      : [`${move} is not sent yet`, "Reconnecting. Keep this page open."];
  }
  if (!move) {
    const isStuck = status === "revealing" && !seats[side].revealed;
    const warning = isStuck ? " Only that device can reveal it, so it must be online with this match open." : "";
    return ["Your move is locked in", `It was chosen on another device.${warning}`];
  }
  const waiting = `Waiting for ${named(match, other(side))} to ${status === "committing" ? "choose" : "reveal"}.`;
  if (handedOver)
    return [
      `You chose ${move}`,
      `${waiting} The server holds your move, so you can leave. ${whenToReturn(match, side)}`,
    ];
  if (!connected) return [`You chose ${move}`, "Reconnecting. Keep this page open to reveal it."];
  const pace = hasLongerStart(match) ? ` After that, each turn is ${duration(match.turn_seconds)}.` : "";
  return [`You chose ${move}`, waiting + pace];
}

const hasLongerStart = ({ round, start_seconds, turn_seconds }) => round === 1 && start_seconds > turn_seconds;

// The server gives a seat `start_seconds` again if it was kept waiting in round 1 for longer than a turn.
function whenToReturn(match, side) {
  const [turn, start] = [match.turn_seconds, match.start_seconds].map(duration);
  if (match.round === match.max_rounds) return "This is the last round.";
  if (!hasLongerStart(match)) return `Be back within ${turn} of this round's end.`;
  const late = `or within ${start} if ${named(match, other(side))} keeps you waiting for over ${turn}`;
  return `Be back within ${turn} of this round's end, ${late}.`;
}

// With alternating sides, reaching the target wins only after an even round, and only for a seat that is ahead.
function whyPlayGoesOn({ seats, sides, round, first_to, best_of }) {
  const reached = SIDES.some((seat) => (first_to ? seats[seat].total >= first_to : seats[seat].score > best_of / 2));
  if (!reached || !seats.a.side || sides !== "alternate") return null;
  const isLevel = round % 2 === 1;
  return isLevel ? "It is level, so play goes on." : "Play goes on until both have had each side equally often.";
}

function searchOf({ result, start_seconds }) {
  if (!result) return ["Searching for a stranger…", "They must pick the same game and terms. Leaving ends the search."];
  return result.reason === "expired"
    ? ["Nobody was found", `Nobody picked the same game and terms within ${duration(start_seconds)}.`]
    : ["The search has stopped", "You stopped it, left it or began another. Nobody can be paired with you here."];
}

function resultOf(match, side) {
  const { outcome } = match.result;
  if (isLapsed(match)) return "No rematch";
  if (outcome === "void") return "No result";
  if (outcome === "draw") return "The match is a draw";
  return outcome === side ? "You win the match" : `${named(match, outcome)} wins the match`;
}

export function reasonOf(match, side) {
  const { result, seats, rounds } = match;
  if (!isFull(match)) {
    if (match.rematch_of) return lapseOf(match, side);
    return result.reason === "expired" ? "Nobody joined in time." : "The match was cancelled.";
  }
  const who = (seat) => (seat === side ? "You" : named(match, seat));
  const [high, low] = (result.outcome === "b" ? ["b", "a"] : SIDES).map((seat) => pointsOf(match, seat));
  const loser = who(other(result.outcome));
  const { left } = labelOf(match, other(result.outcome));
  if (match.tournament && CONCESSIONS.includes(result.reason) && (left || isBeingRead(match))) {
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
