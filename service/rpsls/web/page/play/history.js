// The latest that is known of each match in which this browser has a seat, for as long as the server keeps it.

import { asked } from "../shell/address.js";
import { browser } from "../shell/memory.js";
import { client } from "../shell/service.js";
import { poll, secondsLeft } from "../shell/time.js";
import { titleOf } from "../shell/words.js";
import { hasPending, held, release } from "./seats.js";
import { LONG_SECONDS, sit } from "./sitting.js";

const POLL_SECONDS = 2;
const LONG_TURN_POLL_SECONDS = 30;
const UNREVEALED_SECONDS = 5;
const MAX_FINISHED = 100;

const changes = new EventTarget();
const keyOf = (id, side) => `seen:${id}:${side}`;

/** Each is `{match, side, title, seen}`, where `seen` is this device's time. Those under way come first. */
export const records = () =>
  held()
    .flatMap(([id, side]) => browser.get(keyOf(id, side)) ?? [])
    .sort(({ match: a }, { match: b }) => {
      if (a.result && b.result) return Date.parse(b.finished_at) - Date.parse(a.finished_at);
      return Boolean(a.result) - Boolean(b.result) || Date.parse(a.deadline) - Date.parse(b.deadline);
    });

export function record(match, side, ruleSet) {
  browser.put(keyOf(match.id, side), { match, side, title: titleOf(ruleSet), seen: Date.now() });
  changes.dispatchEvent(new Event("change"));
}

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
    await Promise.allSettled(elsewhere.map(([id, side]) => refresh(id, side)));
    changes.dispatchEvent(new Event("change"));
  });
}

async function refresh(id, side) {
  const before = browser.get(keyOf(id, side));
  if (before && !isDue(before)) return;
  try {
    const match = await client.match(id);
    record(match, side, await client.ruleSet(match.rule_set_id));
    if (isUnrevealed(match, side) && (await hasPending(id, side)) && id !== asked().get("match")) {
      (await sit(id, side)).leave();
    }
  } catch (error) {
    if (error.code !== "unknown-match") throw error;
    forget(id, side);
  }
}

// The tab that chose the move would have revealed it by now, so it must have closed while offline, or crashed.
function isUnrevealed(match, side) {
  const waited = match.turn_seconds - secondsLeft(match);
  return match.status === "revealing" && !match.seats[side].revealed && waited >= UNREVEALED_SECONDS;
}

function isDue({ match, seen }) {
  if (match.result) return false;
  const slow = match.turn_seconds > LONG_SECONDS && secondsLeft(match) > LONG_SECONDS;
  return Math.abs(Date.now() - seen) >= 1000 * (slow ? LONG_TURN_POLL_SECONDS : POLL_SECONDS);
}

function forget(id, side) {
  release(id, side);
  browser.drop(keyOf(id, side));
}
