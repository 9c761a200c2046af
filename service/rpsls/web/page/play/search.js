// Looking for a stranger. Leaving ends the search, so that nobody is paired with a player who has gone.

import { asked } from "../shell/address.js";
import { browser, keepForPlay, tab } from "../shell/memory.js";
import { copyOf, create, holds } from "./seats.js";

// The manual tells programs to ask for these, and a pool pairs only equal terms.
const POOL = { pool: "page", start_seconds: 120 };

let waiting = null;
let withdrawal = null;

export async function search(terms) {
  // Otherwise a player who went back, or who searches in another tab too, could be paired with themselves.
  await withdrawal;
  await endLatestSearch();
  const seat = await create({ ...terms, ...POOL });
  tab.put("search", seat.match.id);
  waiting = seat.match.status === "waiting" ? seat : null;
  keepForPlay("latest-search", waiting?.match.id ?? null);
  return seat;
}

export function searchAgain({ rule_set_id, best_of, first_to, rounds, max_rounds, turn_seconds, seats }) {
  const length = rounds ? { rounds } : { best_of, first_to, max_rounds };
  return search({ rule_set_id, ...length, turn_seconds, name: seats.a.name });
}

async function endLatestSearch() {
  const id = browser.get("latest-search");
  if (!holds(id, "a")) return;
  const seat = await copyOf(id, "a").catch(console.warn);
  if (seat?.match.status === "waiting") await seat.resign();
}

/** Whether the match is a search of this tab's that has found nobody. */
export const isSearch = ({ id, seats }) => tab.get("search") === id && !seats.b.joined;

/** Takes news of a match. Once it has begun, leaving it resigns nothing. */
export function updateSearch({ id, status }) {
  if (id === waiting?.match.id && status !== "waiting") waiting = null;
}

function withdraw() {
  // If this fails, the search still ends when its time runs out.
  if (waiting) withdrawal = waiting.resign({ keepalive: true }).catch(console.warn);
  waiting = null;
}

addEventListener("pagehide", withdraw);
addEventListener("hashchange", () => asked().get("match") !== waiting?.match.id && withdraw());
