// A design that is open for editing, with the drafts before and after the present one.

import { load, saveEdit, whenEditedElsewhere } from "./library.js";

const DEPTH = 100;

export class History {
  #past = [];
  #future = [];
  #typing = null;

  constructor(design) {
    this.design = design;
  }

  get draft() {
    return this.design.draft;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Edits in a row with the same `typing`, a field's name, are undone together. */
  record(draft, typing = null) {
    if (!typing || typing !== this.#typing) this.#remember();
    this.#typing = typing;
    this.design = saveEdit(this.design, draft);
  }

  undo() {
    this.#step(this.#past, this.#future);
  }

  redo() {
    this.#step(this.#future, this.#past);
  }

  /** Takes up another tab's edits as they are made, and calls `listener` after each. */
  follow(listener, signal) {
    const catchUp = () => {
      const kept = load(this.design.id);
      // A dialog works on the draft that it was opened with, so what it saves must go to a copy.
      if (signal.aborted || !(kept?.revision > this.design.revision) || document.querySelector("dialog")) return;
      this.#remember();
      this.design = { ...kept, origin: this.design.origin };
      listener();
    };
    whenEditedElsewhere(catchUp, signal);
    // The timer waits until the dialog has gone, and its answer has been saved.
    document.addEventListener("close", () => setTimeout(catchUp), { capture: true, signal });
    catchUp();
  }

  #remember() {
    this.#past = [...this.#past, this.draft].slice(-DEPTH);
    this.#future = [];
    this.#typing = null;
  }

  #step(from, to) {
    if (!from.length) return;
    to.push(this.draft);
    this.#typing = null;
    this.design = saveEdit(this.design, from.pop());
  }
}
