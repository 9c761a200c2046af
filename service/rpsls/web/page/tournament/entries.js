// The tournaments that this browser runs or plays in. Each is `{id, name, status, key, places}`, with the organiser's
// key, a `{token, player, name}` for each player who uses this browser, or both.

import { claim, holds, playHere, sideHere } from "../play/seats.js";
import { asked } from "../shell/address.js";
import { browser, keepForPlay } from "../shell/memory.js";
import { client } from "../shell/service.js";
import { poll } from "../shell/time.js";
import { isOver, titleOf } from "./wording.js";

const POLL_SECONDS = 5;

const keyOf = (id) => `tournament:${id}`;

// Release 1.1.0 kept one `token`, and not whose it was.
const upgraded = ({ token, ...entry }) => ({ places: token ? [{ token }] : [], ...entry });

export const entryOf = (id) => upgraded({ id, ...browser.get(keyOf(id)) });

/** Newest first. */
export const entries = () =>
  browser
    .keys(keyOf(""))
    .map((key) => upgraded(browser.get(key)))
    .sort((a, b) => b.since - a.since);

/** Keeps a `key` or `places`, and the tournament's name and state. Watching alone keeps nothing. */
export function keep(tournament, secrets = {}) {
  const { id, status } = tournament;
  const entry = { since: Date.now(), ...entryOf(id), name: titleOf(tournament), status, ...secrets };
  if (entry.key || entry.places.length) keepForPlay(keyOf(id), entry);
  else browser.drop(keyOf(id));
}

/** Keeps a player's place beside any others. */
export function keepPlace({ tournament, player }, token) {
  const { name } = [...tournament.standings, ...tournament.departed].find((row) => row.player === player) ?? {};
  const places = new Map(entryOf(tournament.id).places.map((place) => [place.token, place]));
  keep(tournament, { places: [...places.set(token, { token, player, name }).values()] });
}

export function dropPlace(tournament, token) {
  keep(tournament, { places: entryOf(tournament.id).places.filter((place) => place.token !== token) });
}

/** Brings an entry up to date, and takes the seat of each of its players who has a match. */
export async function refresh({ id, places }) {
  try {
    if (!places.length) keep(await client.tournament(id));
    for (const { token } of places) await refreshPlace(id, token);
  } catch (error) {
    if (error.code !== "unknown-tournament") throw error;
    browser.drop(keyOf(id));
  }
}

async function refreshPlace(id, token) {
  try {
    const found = await client.tournamentSeat(id, token);
    keepPlace(found, token);
    const { match, seat } = found;
    if (!match || holds(match.id, seat)) return;
    // Two who share this browser may meet, and then this tab keeps the side that it has.
    const side = sideHere(match.id);
    await claim(match.id, token);
    if (side) playHere(match.id, side);
  } catch (error) {
    if (error.code !== "wrong-token") throw error;
    dropPlace(await client.tournament(id), token);
  }
}

/** A match that starts while its player is elsewhere in the site joins their other matches, and its reminder shows. */
export function followEntries() {
  poll(POLL_SECONDS, async () => {
    const isShown = (id, player) => id === asked().get("tournament") && player === asked().get("player");
    const elsewhere = entries()
      .map((entry) => ({ ...entry, places: entry.places.filter(({ player }) => !isShown(entry.id, player)) }))
      .filter((entry) => entry.places.length && !isOver(entry));
    await Promise.all(elsewhere.map(refresh));
  });
}
