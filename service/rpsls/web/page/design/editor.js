// The card in which a design is edited: its name, its grid and the tools.

import { button, fill, h, set } from "../shell/dom.js";
import { askForFigure, editMove, nameInput, phraseInput } from "./dialogs.js";
import { grid } from "./grid.js";
import { hasEnoughMoves, isMadeOfRules } from "./kinds.js";
import { decide, toggleLock } from "./one-chart.js";
import { lockBar, moveAdder, rewrites, sideBar, unitPicker, verbReminder } from "./tools.js";
import { isScore, unitOf } from "./units.js";

const NEXT = { win: "loss", loss: "tie", tie: "win", missing: "win", contradicted: "win" };
const KEYS = { w: "win", l: "loss", t: "tie" };
const STARTS_A_NUMBER = /[\d.-]/;

/** `editor` is `{current, change, undo, redo}`, and `glance` an element with the verdict in a word. */
export function editorCard(editor, glance) {
  const { current, change } = editor;
  // No edit changes the kind of a draft.
  const { sides, multipliers } = current();
  const hasRules = isMadeOfRules(current());
  const chart = grid({ onCell, onMove: (i, side) => changeBy(editMove(current(), i, side)) });
  const sideBars = sides?.map((_, side) => sideBar(editor, side));
  const locks = !sides && lockBar(editor);
  const units = !multipliers && unitPicker(editor);
  const verbs = hasRules && verbReminder(editor);
  const labels = [label(nameInput, "name", "Name of the game"), label(phraseInput, "credit", "Who made it")];
  const [undo, redo] = [button("Undo", editor.undo), button("Redo", editor.redo)];
  const help = h("p.quiet.small");
  const tools = h("div.tools", verbs.element, h("div.actions", rewrites(editor)), locks.element, units.element, help);
  // Nothing above the grid changes its height, so a cell stays under the pointer.
  const element = h(
    "section.card.editor",
    { "aria-label": "Rules" },
    h("div.toolbar", h("div.labels", labels), glance, undo, redo),
    chart.element,
    sideBars?.map((bar) => bar.element) ?? moveAdder(editor, "New move"),
    tools,
  );

  function label(input, part, placeholder) {
    const oninput = ({ target }) =>
      target.validity.patternMismatch || change({ ...current(), [part]: target.value.trim() || null }, part);
    return input({ name: part, required: false, placeholder, "aria-label": placeholder, oninput });
  }

  /** `key` is undefined for a click. */
  function onCell(i, j, cell, key) {
    if (locks && (key ? key === "k" : locks.isLocking())) {
      if (i !== j) change(toggleLock(current(), i, j));
    } else if (hasRules && cell.state === "self") {
      return;
    } else if (key ? STARTS_A_NUMBER.test(key) : !hasRules) {
      changeBy(askForFigure(current(), i, j, cell));
    } else if (hasRules) {
      const state = key ? KEYS[key] : NEXT[cell.state];
      if (state && state !== cell.state) change(decide(current(), i, j, state));
    }
  }

  async function changeBy(dialog) {
    const edited = await dialog;
    if (edited) change(edited);
    chart.focus();
  }

  function show({ draft, canUndo, canRedo }) {
    for (const part of [chart, locks, units, verbs, ...(sideBars ?? [])]) if (part) part.show(draft);
    for (const input of labels) {
      const text = draft[input.name] ?? "";
      if (input.value.trim() !== text) input.value = text;
    }
    set(undo, { "aria-disabled": !canUndo });
    set(redo, { "aria-disabled": !canRedo });
    tools.hidden = !hasEnoughMoves(draft);
    const keys = hasRules ? "Arrows, W, L, T, K (lock) and numbers work too." : "Arrows and numbers work too.";
    fill(help, `${meaning(draft)} ${keys} Click a name to edit the move.`);
  }

  return { element, show };
}

function meaning(draft) {
  const unit = unitOf(draft);
  const [row, column] = draft.sides?.map((side) => side.name) ?? ["the row", "the column"];
  if (draft.multipliers) return "A cell is the row’s attack on the column, and is filled in if the row wins the pair.";
  if (isScore(unit)) return `A cell is ${row}’s score out of ${unit} against ${column}.`;
  if (unit === "margins") return `A cell is ${row}’s margin against ${column}.`;
  return "Each row is a move: it wins (W), loses (L) or ties (T).";
}
