// The draft, kept across reloads, and the drafts before and after it.

import { browser } from "../shell/memory.js";

const DEPTH = 100;

let present = null;
const past = [];
let future = [];

export const current = () => (present ??= browser.get("design"));

export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;

export function record(draft) {
  if (current()) past.push(present);
  if (past.length > DEPTH) past.shift();
  future = [];
  keep(draft);
}

export const undo = () => step(past, future);
export const redo = () => step(future, past);

function step(from, to) {
  if (!from.length) return;
  to.push(present);
  keep(from.pop());
}

function keep(draft) {
  present = draft;
  try {
    browser.put("design", draft);
  } catch {
    reportError(new Error("This browser has no room to keep the design. Export it before you leave."));
  }
}
