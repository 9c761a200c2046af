// The Design view: the ways to start a design, and the one that is open.

import { rewrite } from "../shell/address.js";
import { fill, h } from "../shell/dom.js";
import { announce, dismiss } from "../shell/notices.js";
import { call } from "../shell/service.js";
import { History } from "./history.js";
import { readAgain } from "./importer.js";
import { hasEnoughMoves } from "./kinds.js";
import { discard, enter, load, resume } from "./library.js";
import { designFrom } from "./links.js";
import { acceptDropsAndPastes, sourceButtons } from "./sources.js";
import { workspace } from "./workspace.js";

// It outlives the view, so that Undo still works after a match.
let history = null;

/** `asked` is the address, whose `rules` may name a preset or a stored game to start from. */
export async function studio(asked, signal) {
  const rulesId = asked.get("rules");
  const { presets } = await call("GET", "v1/rule-sets");
  const first = rulesId
    ? await designFrom(rulesId, asked.get("multipliers"))
    : (history?.design ?? resume() ?? (await designFrom("rpsls")));
  signal.throwIfAborted();
  const stage = h("div");
  const element = h(
    "div.studio",
    h(
      "header.heading",
      h(
        "div",
        h("h1", "Design a game"),
        h("p.quiet", "Click a cell to change who wins, or drop a rules file anywhere."),
      ),
      h(
        "div.actions",
        sourceButtons(presets, open, () => history.design.id),
      ),
    ),
    stage,
  );
  let shown = new AbortController();
  let opening = new AbortController();

  /** Every way in makes a design of its own, so none replaces another. One that is slow gives way to a later one. */
  async function open(get, replacing = false) {
    opening.abort();
    opening = new AbortController();
    const wanted = AbortSignal.any([signal, opening.signal]);
    stage.ariaBusy = "true";
    const design = await Promise.resolve(wanted)
      .then(get)
      .finally(() => {
        if (!wanted.aborted) stage.ariaBusy = null;
      });
    if (!design || wanted.aborted) return;
    dismiss();
    show(design, replacing);
    if (!hasEnoughMoves(design.draft)) stage.querySelector("form input").focus();
    if (design.origin?.reading) announce(design.origin.reading.readAs);
  }

  function show(design, replacing) {
    if (design.id !== history?.design.id) {
      const left = history?.design ?? resume();
      if (left && left.id !== design.id) tidy(left.id, replacing);
      enter(design);
      history = new History(design);
    }
    shown.abort();
    shown = new AbortController();
    const reread = (question) => open(() => readAgain(design.origin, question), true);
    fill(stage, workspace(history, reread, AbortSignal.any([signal, shown.signal])));
  }

  show(first);
  // A reload must come back to the edits, and not to the game that they began from.
  if (rulesId) rewrite("design");
  acceptDropsAndPastes(open, signal);
  return element;
}

/** A design that was never edited is not worth keeping, unless it is the only reading of a file. */
function tidy(id, isReadAgain) {
  const design = load(id);
  if (design?.revision === 0 && (isReadAgain || !design.origin?.file)) discard(id);
}
