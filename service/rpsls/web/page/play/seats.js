// The seats that this browser holds. The browser keeps each seat, so closing a tab loses nothing, and a tab keeps
// which side it plays, so two tabs can play each other. One tab has a seat at a time, as two would choose two salts.

import { browser, tab, whenChanged } from "../shell/memory.js";
import { client, withKey } from "../shell/service.js";

const keyOf = (id, side) => `seat:${id}:${side}`;

export const sideHere = (id) => tab.get(`side:${id}`);
export const playHere = (id, side) => tab.put(`side:${id}`, side);
export const holds = (id, side) => browser.get(keyOf(id, side)) !== null;
export const release = (id, side) => browser.drop(keyOf(id, side));

/** Every seat, as its match's id and its side. */
export const held = () => browser.keys("seat:").map((key) => key.split(":").slice(1));

export const create = (terms) => apply((options) => client.create(terms, options));
export const join = (id, invite, name) => apply((options) => client.join(id, invite, { name, ...options }));

/** Goes on with a create or a join that a reload cut short, since the server may have given the seat already. */
export async function finishApplying() {
  const saved = tab.get("application");
  if (saved) history.replaceState(null, "", `#match=${await apply((options) => client.resume(saved, options))}`);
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

/** Resolves to the match's id. */
async function apply(request) {
  function save(saved) {
    if (!saved.held) return tab.put("application", saved);
    browser.put(keyOf(saved.held.terms.id, saved.held.seat), { saved });
    playHere(saved.held.terms.id, saved.held.seat);
  }
  try {
    return (await withKey(() => request({ save }))).match.id;
  } finally {
    tab.drop("application");
  }
}
