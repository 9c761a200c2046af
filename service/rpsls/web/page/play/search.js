// Looking for a stranger. Leaving ends the search, so that nobody is paired with a player who has gone.

import { asked } from "../shell/address.js";
import { tab } from "../shell/memory.js";
import { create } from "./seats.js";

// The manual tells programs to ask for these, and a pool pairs only equal terms.
const POOL = { pool: "page", start_seconds: 120 };

let waiting = null;
let withdrawal = null;

export async function search(terms) {
  // Otherwise a player who went back and started again could be paired with themselves.
  await withdrawal;
  const seat = await create({ ...terms, ...POOL });
  tab.put("search", seat.match.id);
  waiting = seat.match.status === "waiting" ? seat : null;
  return seat;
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
