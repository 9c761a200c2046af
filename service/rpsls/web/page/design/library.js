// The designs that this browser keeps. A design is `{id, draft, origin, revision, saved}`.
//
// `origin` is what was opened, a preset or a file, and never changes. It has a key of its own, so that an edit writes
// only the draft. `revision` counts the edits.

import { browser, tab } from "../shell/memory.js";
import { complain } from "../shell/notices.js";
import { draftOf } from "./draft.js";
import { FORMAT, upgraded } from "./upgrade.js";

const DRAFT = "design:";
const ORIGIN = "design-origin:";
const IN_THIS_TAB = "open-design";
// Release 1.0.0 kept one design, as a bare rule set.
const SINGLE = "design";
// Storage holds about five million characters, and seats need room too.
const MAX_KEPT_FILE = 300_000;

const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export const newDesign = (draft, origin = null) => ({ id: newId(), draft, origin, revision: 0, saved: Date.now() });

export function load(id) {
  const kept = browser.get(DRAFT + id);
  return kept && upgraded(kept, browser.get(ORIGIN + id));
}

/** The latest first. */
export const designs = () =>
  browser
    .keys(DRAFT)
    .map((key) => load(key.slice(DRAFT.length)))
    .sort((a, b) => b.saved - a.saved);

/** The design to go on with: this tab's, or else the latest. */
export function resume() {
  const single = browser.get(SINGLE);
  if (!single) return load(tab.get(IN_THIS_TAB)) ?? designs()[0];
  const design = { ...newDesign(draftOf(single)), revision: 1 };
  // There may be no room for both copies.
  browser.drop(SINGLE);
  if (!save(design)) browser.put(SINGLE, single);
  return design;
}

/** Makes this the tab's design. */
export function enter(design) {
  if (browser.get(DRAFT + design.id) || save(design)) tab.put(IN_THIS_TAB, design.id);
}

/** Saves an edit. If another tab has edited the design since this one read it, the edit goes to a copy. */
export function saveEdit(design, draft) {
  const overtaken = browser.get(DRAFT + design.id)?.revision > design.revision;
  if (overtaken) complain(new Error("Another tab has changed this design, so this is now a copy. Both are kept."));
  const id = overtaken ? newId() : design.id;
  const edited = { ...design, id, draft, revision: design.revision + 1, saved: Date.now() };
  if (save(edited)) tab.put(IN_THIS_TAB, edited.id);
  return edited;
}

export function discard(id) {
  browser.drop(DRAFT + id);
  browser.drop(ORIGIN + id);
}

/** Calls `listener` when another tab makes, edits or deletes a design. */
export function whenEditedElsewhere(listener, signal) {
  addEventListener("storage", ({ key }) => key?.includes(`:${DRAFT}`) && listener(), { signal });
}

function save({ origin, ...design }) {
  try {
    const isNew = !browser.get(DRAFT + design.id);
    browser.put(DRAFT + design.id, { ...design, format: FORMAT });
    if (isNew && origin) browser.put(ORIGIN + design.id, { ...withoutLargeFile(origin), format: FORMAT });
    return true;
  } catch {
    complain(new Error("This browser has no room to keep the design. Export it, or delete other designs."));
    return false;
  }
}

function withoutLargeFile(origin) {
  const isLarge = origin.file?.base64?.length > MAX_KEPT_FILE;
  return isLarge ? { ...origin, file: { name: origin.file.name } } : origin;
}
