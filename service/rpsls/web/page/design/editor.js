// The card in which a design is edited: its name, its grid and the tools.

import { button, fill, h, set } from "../shell/dom.js";
import { decide, toggleLock } from "./draft.js";
import { isScore, unitOf } from "./figures.js";
import { grid } from "./grid.js";
import { editMove, nameInput, phraseInput } from "./move.js";
import { lockBar, moveAdder, rewrites, verbReminder } from "./tools.js";

/** `editor` is `{current, change, undo, redo}`, and `glance` an element with the verdict in a word. */
export function editorCard(editor, glance) {
  const { current, change } = editor;
  const locks = lockBar(editor);
  const verbs = verbReminder(editor);
  const chart = grid({
    decide: (i, j, state) => change(decide(current(), i, j, state)),
    lock: (i, j) => change(toggleLock(current(), i, j)),
    isLocking: locks.isLocking,
    edit,
  });
  const labels = [label(nameInput, "name", "Name of the game"), label(phraseInput, "credit", "Who made it")];
  const [undo, redo] = [button("Undo", editor.undo), button("Redo", editor.redo)];
  const key = h("p.quiet.small");
  const tools = h("div.tools", h("div.actions", rewrites(editor)), locks.element, key);
  // Nothing above the grid changes its height, so a cell stays under the pointer.
  const element = h(
    "section.card.editor",
    { "aria-label": "Rules" },
    h("div.toolbar", h("div.labels", labels), glance, undo, redo),
    chart.element,
    moveAdder(editor),
    tools,
    verbs.element,
  );

  function label(input, part, placeholder) {
    const oninput = ({ target }) =>
      target.validity.patternMismatch || change({ ...current(), [part]: target.value.trim() || null }, part);
    return input({ name: part, required: false, placeholder, "aria-label": placeholder, oninput });
  }

  async function edit(i) {
    const edited = await editMove(current(), i);
    if (edited) change(edited);
    chart.focus();
  }

  function show({ draft, canUndo, canRedo }) {
    for (const part of [chart, locks, verbs]) part.show(draft);
    for (const input of labels) {
      const text = draft[input.name] ?? "";
      if (input.value.trim() !== text) input.value = text;
    }
    set(undo, { "aria-disabled": !canUndo });
    set(redo, { "aria-disabled": !canRedo });
    tools.hidden = draft.moves.length < 2;
    fill(key, meaning(unitOf(draft)), " Arrows, W, L, T and K (lock) work too. Click a name to edit the move.");
  }

  return { element, show };
}

function meaning(unit) {
  if (isScore(unit)) return `A cell is the row’s score out of ${unit} against the column.`;
  if (unit === "margins") return "A cell is the row’s margin against the column.";
  return "Each row is a move: it wins (W), loses (L) or ties (T).";
}
