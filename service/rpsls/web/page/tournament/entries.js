// The tournaments that this browser runs or plays in. Each is `{id, name, status, key, token}`, with the organiser's
// key, a player's token, or both. A tab keeps its own token too, so that two tabs can be two players.

import { claim, holds } from "../play/seats.js";
import { asked } from "../shell/address.js";
import { browser, tab } from "../shell/memory.js";
import { client } from "../shell/service.js";
import { poll } from "../shell/time.js";
import { isOver, titleOf } from "./story.js";

const POLL_SECONDS = 5;

const keyOf = (id) => `tournament:${id}`;

export const entryOf = (id) => ({ id, ...browser.get(keyOf(id)), ...tab.get(keyOf(id)) });

/** Newest first. */
export const entries = () =>
  browser
    .keys(keyOf(""))
    .map((key) => browser.get(key))
    .sort((a, b) => b.since - a.since);

/** Keeps a `key` or a `token`, and the tournament's name and state. Watching alone keeps nothing. */
export function keep(tournament, secrets = {}) {
  const key = keyOf(tournament.id);
  const news = { id: tournament.id, name: titleOf(tournament), status: tournament.status };
  const entry = { since: Date.now(), ...browser.get(key), ...news, ...secrets };
  if ("token" in secrets) tab.put(key, { token: secrets.token });
  if (entry.key || entry.token) browser.put(key, entry);
  else browser.drop(key);
}

/** Brings an entry up to date, and takes the player's seat if they have a match. */
export async function refresh({ id, token }) {
  try {
    const { tournament, match, seat } = token
      ? await client.tournamentSeat(id, token)
      : { tournament: await client.tournament(id) };
    keep(tournament);
    if (match && !holds(match.id, seat)) await claim(match.id, token);
  } catch (error) {
    if (error.code === "unknown-tournament") browser.drop(keyOf(id));
    else if (error.code === "wrong-token") keep(await client.tournament(id), { token: null });
    else throw error;
  }
}

/** A match that starts while its player is elsewhere in the site joins their other matches, and its reminder shows. */
export function followEntries() {
  poll(POLL_SECONDS, async () => {
    const elsewhere = entries().filter(({ id }) => id !== asked().get("tournament"));
    await Promise.all(elsewhere.filter((entry) => entry.token && !isOver(entry)).map(({ id }) => refresh(entryOf(id))));
  });
}
