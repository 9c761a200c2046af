// The latest that is known of each match in which this browser has a seat, for as long as the server keeps it.

import { asked } from "../shell/address.js";
import { browser, keepForPlay } from "../shell/memory.js";
import { client } from "../shell/service.js";
import { poll, secondsLeft } from "../shell/time.js";
import { titleOf } from "../shell/words.js";
import { activateSeat, LONG_SECONDS } from "./active-seat.js";
import { latestOffer } from "./rematch.js";
import { copyOf, held, holds, release } from "./seats.js";
import { hasOpponent, isFull, isOfferTo } from "./wording.js";

const POLL_SECONDS = 2;
const SLOW_POLL_SECONDS = 30;
const UNREVEALED_SECONDS = 5;
const MAX_FINISHED = 100;
// Offers of a rematch are looked for after this many of the latest results, and often while a result is fresh.
const REMATCHABLE = 3;
const FRESH_SECONDS = 300;

const changes = new EventTarget();
const keyOf = (id, side) => `seen:${id}:${side}`;

/**
 * Each is `{match, side, title, seen, offer, offerSeen}`, where `offer` is the latest rematch and the times are this
 * device's. Those under way come first.
 */
export const records = () =>
  held()
    .flatMap(([id, side]) => browser.get(keyOf(id, side)) ?? [])
    .sort(({ match: a }, { match: b }) => {
      if (a.result && b.result) return Date.parse(b.finished_at) - Date.parse(a.finished_at);
      return Boolean(a.result) - Boolean(b.result) || Date.parse(a.deadline) - Date.parse(b.deadline);
    });

export function record(match, side, ruleSet) {
  keepForPlay(keyOf(match.id, side), { match, side, title: titleOf(ruleSet), seen: Date.now() });
  changes.dispatchEvent(new Event("change"));
}

/** Whether a record's opponent is waiting for an answer to their offer of a rematch. */
export const hasOpenOffer = ({ offer, side }) => Boolean(offer) && isOfferTo(offer, side) && !holds(offer.id, side);

/** Calls `listener` now, and whenever a record may have changed. */
export function showRecords(listener, signal) {
  changes.addEventListener("change", listener, { signal });
  listener();
}

/** Keeps the records up to date. It polls, since a held request for each match would use up the connections. */
export function followMatches() {
  poll(POLL_SECONDS, async () => {
    const finished = records().filter(({ match }) => match.result);
    for (const [n, { match, side, seen }] of finished.entries()) {
      const kept = Date.parse(match.expires_at) - Date.parse(match.server_time);
      if (n >= MAX_FINISHED || Date.now() > seen + kept) forget(match.id, side);
    }
    const elsewhere = held().filter(([id]) => id !== asked().get("match"));
    const rematchable = records().filter(
      ({ match }) => match.result && hasOpponent(match) && !match.opponent && !match.tournament,
    );
    await Promise.allSettled([
      ...elsewhere.map(([id, side]) => refresh(id, side)),
      ...rematchable.slice(0, REMATCHABLE).map(refreshOffer),
    ]);
    changes.dispatchEvent(new Event("change"));
  });
}

async function refresh(id, side) {
  const before = browser.get(keyOf(id, side));
  if (before && !isDue(before)) return;
  try {
    const match = await client.match(id);
    record(match, side, await client.ruleSet(match.rule_set_id));
    if (isUnrevealed(match, side) && (await copyOf(id, side)).pending && id !== asked().get("match")) {
      (await activateSeat(id, side)).leave();
    }
  } catch (error) {
    if (error.code !== "unknown-match") throw error;
    forget(id, side);
  }
}

async function refreshOffer({ match, side, seen, offer, offerSeen = 0 }) {
  // Once this browser has a seat in the rematch, that seat's own record takes over.
  if (match.id === asked().get("match") || (offer && (holds(offer.id, side) || isFull(offer)))) return;
  const age = (Date.parse(match.server_time) - Date.parse(match.finished_at) + Date.now() - seen) / 1000;
  if (age > FRESH_SECONDS && Math.abs(Date.now() - offerSeen) < 1000 * SLOW_POLL_SECONDS) return;
  const latest = await latestOffer(match, offer);
  const key = keyOf(match.id, side);
  if (holds(match.id, side)) keepForPlay(key, { ...browser.get(key), offer: latest, offerSeen: Date.now() });
}

// The tab that chose the move would have revealed it by now, so it must have closed while offline, or crashed.
function isUnrevealed(match, side) {
  const waited = match.turn_seconds - secondsLeft(match);
  return match.status === "revealing" && !match.seats[side].revealed && waited >= UNREVEALED_SECONDS;
}

function isDue({ match, seen }) {
  if (match.result) return false;
  const slow = match.turn_seconds > LONG_SECONDS && secondsLeft(match) > LONG_SECONDS;
  return Math.abs(Date.now() - seen) >= 1000 * (slow ? SLOW_POLL_SECONDS : POLL_SECONDS);
}

function forget(id, side) {
  release(id, side);
  browser.drop(keyOf(id, side));
}
