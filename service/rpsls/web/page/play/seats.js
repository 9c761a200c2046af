// The seats that this browser holds. The browser keeps each seat, so closing a tab loses nothing, and a tab keeps
// which side it plays, so two tabs can play each other. One tab has a seat at a time, as two would choose two salts.

import { rewrite } from "../shell/address.js";
import { browser, tab, whenChanged } from "../shell/memory.js";
import { client, withKey } from "../shell/service.js";
import { SIDES } from "./story.js";

const keyOf = (id, side) => `seat:${id}:${side}`;

export const playHere = (id, side) => tab.put(`side:${id}`, side);
export const holds = (id, side) => browser.get(keyOf(id, side)) !== null;
export const release = (id, side) => browser.drop(keyOf(id, side));

/** Every seat, as its match's id and its side. */
export const held = () => browser.keys("seat:").map((key) => key.split(":").slice(1));

/** The side that this tab has played, if the browser still holds it. */
export const sideHere = (id) => SIDES.find((side) => side === tab.get(`side:${id}`) && holds(id, side));

/** Whether a move is chosen and its round is not over. It leaves the seat with whichever tab has it. */
export const hasPending = async (id, side) =>
  (await client.resume(browser.get(keyOf(id, side)).saved)).pending !== null;

export const create = (terms) => apply((options) => client.create(terms, options));
export const join = (id, invite, name) => apply((options) => client.join(id, invite, { name, ...options }));
export const claim = (id, token) => apply((options) => client.seat(id, token, options));

// The seat is opened again, since the user may be asked for an API key that its client lacks.
export const rematch = ({ saved }) => apply(async (options) => (await client.resume(saved)).rematch(options));

export function goTo({ match }) {
  location.hash = `match=${match.id}`;
}

/** Goes on with a create or a join that a reload cut short, since the server may have given the seat already. */
export async function finishApplying() {
  const saved = tab.get("application");
  if (saved) rewrite(`match=${(await apply((options) => client.resume(saved, options))).match.id}`);
}

/** Takes the seat from any other tab, and calls `lose` if another tab takes it in turn. */
export function resume(id, side, lose, signal) {
  const key = keyOf(id, side);
  const { saved } = browser.get(key);
  const owner = crypto.getRandomValues(new Uint32Array(2)).join();
  const moved = () => (browser.get(key)?.owner ?? owner) !== owner;
  function save(latest) {
    if (moved()) throw new Error("This seat has moved to another tab.");
    browser.put(key, { saved: latest, owner });
  }
  browser.put(key, { saved, owner });
  whenChanged(key, () => moved() && lose(), signal);
  return client.resume(saved, { save, signal });
}

/** Resolves to the seat. A seat that the browser holds already is kept, since it may have a move to reveal. */
async function apply(request) {
  let known;
  function save(saved) {
    if (!saved.held) return tab.put("application", saved);
    const [id, side] = [saved.held.terms.id, saved.held.seat];
    known ??= holds(id, side);
    if (!known) browser.put(keyOf(id, side), { saved });
    playHere(id, side);
  }
  try {
    return await withKey(() => request({ save }));
  } finally {
    tab.drop("application");
  }
}
