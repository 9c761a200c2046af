// The controls that replace or extend the whole draft.

import { button, form, h, select, set } from "../shell/dom.js";
import { call } from "../shell/service.js";
import { addMove } from "./draft.js";
import { askForRules, fileButton, readRules } from "./importer.js";
import { nameInput } from "./move.js";

/** Starting points. `take` gets the promise of a reading, from a button, or from a file or text dropped or pasted on the page. */
export function sources(presets, { change, take }, signal) {
  const read = (file) => take(readRules(file));
  const listen = (type, listener) => document.addEventListener(type, listener, { signal });
  const asking = () => document.querySelector("dialog");

  listen("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", !asking());
  });
  listen("dragleave", ({ relatedTarget }) => relatedTarget || document.body.classList.remove("dropping"));
  listen("drop", (event) => {
    document.body.classList.remove("dropping");
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    if (!asking()) read(file);
  });
  listen("paste", ({ target, clipboardData }) => {
    const pasted = clipboardData.getData("text") || clipboardData.files[0];
    if (pasted && !asking() && !target.matches("input")) read(pasted);
  });

  async function start({ preset }) {
    change((await call("GET", `v1/rule-sets/${preset}`)).rule_set);
  }
  const choices = presets.map(({ preset, name }) => [preset, name]);
  return [
    fileButton(read),
    button("Paste rules", () => take(askForRules())),
    set(form(start, select({ name: "preset", "aria-label": "Preset" }, choices), h("button", "Load")), {
      class: "joined",
    }),
  ];
}

export function moveAdder({ current, change }) {
  const input = nameInput({ placeholder: "New move", "aria-label": "New move" });
  function add({ name }) {
    change(addMove(current(), name.trim()));
    input.value = "";
  }
  return set(form(add, input, h("button", "Add")), { class: "joined" });
}

/** Balanced rules for the moves that are there. */
export function constructions({ current, change }) {
  async function construct(kind, more) {
    const moves = current().moves.map((move) => move.name);
    const { rule_set: made } = await call("POST", `v1/design/${kind}`, { moves, ...more });
    change({ ...current(), rules: made.rules, ties: made.ties });
  }
  return [
    button("Make it a circle", () => construct("cyclic")),
    button("Shuffle", () => construct("random", { seed: Math.floor(Math.random() * 2 ** 32) })),
  ];
}
