// One open design: how its file was read, its editor, and what the server makes of it.

import { h, set } from "../shell/dom.js";
import { dismiss } from "../shell/notices.js";
import { analysis } from "./analysis.js";
import { changesCard } from "./changes.js";
import { editorCard } from "./editor.js";
import { estimateCard } from "./estimate.js";
import { picture } from "./picture.js";
import { readingCard } from "./reading.js";

// A burst of clicks or keys costs one round of requests.
const PAUSE_MS = 150;

/** `reread(question)` asks the question about the design's file, and opens the file again with the answer. */
export function workspace(history, reread, signal) {
  const { origin } = history.design;
  const editor = {
    current: () => history.draft,
    change: (draft, typing) => after(() => history.record(draft, typing)),
    undo: () => after(() => history.undo()),
    redo: () => after(() => history.redo()),
  };
  const results = analysis(editor, origin);
  const card = editorCard(editor, results.glance);
  const changes = origin && changesCard(origin);
  const drawing = picture();
  const element = h(
    "div.workspace",
    origin?.reading && readingCard(origin, reread),
    h(
      "div.columns",
      card.element,
      h("div.findings-column", origin?.reading?.estimate && estimateCard(origin.reading.estimate), results.element),
      h("div.extras", changes?.element, drawing.element),
    ),
  );
  let requests = new AbortController();
  let analysed = null;

  function after(step) {
    dismiss();
    step();
    holdScroll();
    refresh();
  }

  /** If the page got shorter than the part in view, it would scroll, and move the grid. */
  function holdScroll() {
    set(element, { "--least-height": `${scrollY && innerHeight - element.getBoundingClientRect().top}px` });
  }

  async function refresh() {
    const { draft } = history;
    card.show(history);
    requests.abort();
    requests = new AbortController();
    const wanted = AbortSignal.any([signal, requests.signal]);
    const isStale = !analysed || !isSameGame(draft, analysed);
    if (isStale) {
      analysed = null;
      results.wait();
    }
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    if (wanted.aborted) return;
    if (isStale) {
      changes?.show(draft);
      if (await results.show(draft, wanted, refresh)) analysed = draft;
    }
    await drawing.show(draft, wanted);
  }

  function onkeydown(event) {
    const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
    // A field with text in it has an undo of its own.
    const isTyping = event.target.matches("input:not([type=checkbox])") && event.target.value;
    if ((key !== "z" && key !== "y") || isTyping || document.querySelector("dialog")) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) editor.redo();
    else editor.undo();
  }

  document.addEventListener("keydown", onkeydown, { signal });
  history.follow(refresh, signal);
  refresh();
  return element;
}

/** A new name or credit needs no new analysis, and so takes no button away from under a click. */
const isSameGame = (a, b) =>
  Object.keys(a).every((part) => part === "name" || part === "credit" || a[part] === b[part]);
