// The seats that this browser holds. The browser keeps each seat, so closing a tab loses nothing, and a tab keeps
// which side it plays, so two tabs can play each other. One tab has a seat at a time, as two would choose two salts.

import { rewrite } from "../shell/address.js";
import { browser, keepForPlay, tab, whenChanged } from "../shell/memory.js";
import { client, withKey } from "../shell/service.js";
import { SIDES } from "./wording.js";

const keyOf = (id, side) => `seat:${id}:${side}`;

export const playHere = (id, side) => tab.put(`side:${id}`, side);
export const holds = (id, side) => browser.get(keyOf(id, side)) !== null;
export const release = (id, side) => browser.drop(keyOf(id, side));

/** Whether the seat's link has been shown or opened here, so that it may be on another device too. */
export const isLinked = (id, side) => Boolean(browser.get(keyOf(id, side))?.linked);
export const link = (id, side) => update(id, side, { linked: true });

const update = (id, side, changes) => keepForPlay(keyOf(id, side), { ...browser.get(keyOf(id, side)), ...changes });

/** Every seat, as its match's id and its side. */
export const held = () => browser.keys("seat:").map((key) => key.split(":").slice(1));

/** The side that this tab has played, if the browser still holds it. */
export const sideHere = (id) => SIDES.find((side) => side === tab.get(`side:${id}`) && holds(id, side));

/** A copy of the seat that saves nothing, and leaves the seat with whichever tab has it. */
export const copyOf = (id, side) => client.resume(browser.get(keyOf(id, side)).saved);

export const create = (terms) => requestSeat((options) => client.create(terms, options));
export const join = (id, invite, name) => requestSeat((options) => client.join(id, invite, { name, ...options }));
export const claim = (id, token) => requestSeat((options) => client.seat(id, token, options));

/** `playedId` is the match that this browser had the seat in, and whose other device may follow it to the rematch. */
export async function rematch({ saved, side }, playedId) {
  // The seat is opened again, since the user may be asked for an API key that its client lacks.
  const seat = await requestSeat(async (options) => (await client.resume(saved)).rematch(options));
  if (isLinked(playedId, side)) link(seat.match.id, side);
  return seat;
}

export function goTo({ match }) {
  location.hash = `match=${match.id}`;
}

/** Goes on with a create or a join that a reload cut short, since the server may have given the seat already. */
export async function finishSeatRequest() {
  const saved = tab.get("application");
  if (saved) rewrite(`match=${(await requestSeat((options) => client.resume(saved, options))).match.id}`);
}

/**
 * Takes the seat from any other tab, and calls `lose` if another tab takes it in turn. `superseded` is whether the move
 * that it had chosen has given way to one from another device.
 */
export async function resume(id, side, lose, signal) {
  const key = keyOf(id, side);
  const { saved } = browser.get(key);
  const owner = crypto.getRandomValues(new Uint32Array(2)).join();
  const moved = () => (browser.get(key)?.owner ?? owner) !== owner;
  function save(latest) {
    if (moved()) throw new Error("This seat has moved to another tab.");
    update(id, side, { saved: latest, owner });
  }
  update(id, side, { owner });
  whenChanged(key, () => moved() && lose(), signal);
  const seat = await client.resume(saved, { save, signal });
  const chosen = saved.turns.find(({ score }) => !score);
  const played = seat.saved.turns.find(({ round }) => round === chosen?.round);
  return { seat, superseded: Boolean(played) && played.move !== chosen.move };
}

/** Resolves to the seat. A seat that the browser holds already is kept, since it may have a move to reveal. */
async function requestSeat(request) {
  let known;
  function save(saved) {
    if (!saved.held) return tab.put("application", saved);
    const [id, side] = [saved.held.terms.id, saved.held.seat];
    known ??= holds(id, side);
    if (!known) update(id, side, { saved });
    playHere(id, side);
  }
  try {
    return await withKey(() => request({ save }));
  } finally {
    tab.drop("application");
  }
}
