// The chart that is edited by clicking. It is one tab stop, and the arrow keys move within it.

import { fill, h, set } from "../shell/dom.js";
import { chartOf, namesOf } from "./draft.js";
import { cellSentence, cellText, unitOf } from "./figures.js";

const NEXT = { win: "loss", loss: "tie", tie: "win", missing: "win", contradicted: "win" };
const KEYS = { w: "win", l: "loss", t: "tie", k: "lock" };
const SIGNS = { missing: "?", contradicted: "!", self: "" };
const ROOMY = 9;
// Up to this many moves, every row is on the page. A larger chart scrolls in a window, under its column heads.
const WHOLE = 32;

/**
 * Calls `decide(i, j, state)` for a cell, or `lock(i, j)` while `isLocking()`, and `edit(i)` for a move's name.
 */
export function grid({ decide, lock, isLocking, edit }) {
  const table = h("div.grid", { role: "grid", "aria-label": "Who beats whom", onclick, onkeydown });
  const caption = h("p.caption", { "aria-hidden": true });
  const element = h("div", h("div.grid-window", table), caption);
  let names = [];
  let chart = [];
  let unit;
  // Column 0 of each row is the move's name.
  let cells = [];
  let [row, column] = [0, 2];

  for (const type of ["pointerover", "focusin"]) table.addEventListener(type, ({ target }) => describe(target));

  function describe(cell) {
    caption.textContent = [cell?.ariaLabel, cell?.getAttribute("aria-description")].filter(Boolean).join(", ");
  }

  function show(draft) {
    const isNew = namesOf(draft).join("\n") !== names.join("\n");
    if (isNew) build(namesOf(draft));
    const before = isNew || unitOf(draft) !== unit ? [] : chart;
    [chart, unit] = [chartOf(draft), unitOf(draft)];
    for (const [i, entries] of chart.entries()) {
      for (const [j, entry] of entries.entries()) {
        const old = before[i]?.[j];
        if (old?.state !== entry.state || old.margin !== entry.margin || old.locked !== entry.locked) paint(i, j);
      }
    }
    if (!before.length) fitFigures();
    element.hidden = !names.length;
    describe(table.querySelector(":focus"));
  }

  function build(wanted) {
    const focused = table.contains(document.activeElement);
    names = wanted;
    cells = names.map((name) => [
      h("div", { role: "rowheader", "aria-label": `${name}: edit`, "aria-haspopup": "dialog" }, h("span", name)),
      ...names.map(() => h("div", { role: "gridcell" })),
    ]);
    const heads = ["", ...names].map((name) =>
      h("div", { role: "columnheader" }, name ? h("span", name) : h("span.unseen", "Move")),
    );
    fill(
      table,
      [heads, ...cells].map((line) => h("div", { role: "row" }, line)),
    );
    set(table, { "--moves": names.length, "data-dense": names.length > ROOMY, "data-windowed": names.length > WHOLE });
    moveTo(row, column, focused);
  }

  function paint(i, j) {
    const { state, margin, locked } = chart[i][j];
    const cell = cells[i][j + 1];
    cell.className = state;
    cell.textContent = SIGNS[state] ?? cellText(margin, unit);
    set(cell, {
      "aria-label": cellSentence(names[i], names[j], chart[i][j], unit),
      "aria-description": locked && "locked",
    });
  }

  /** Not after a click, which must never move the cells. */
  function fitFigures() {
    const longest = (most, line) => Math.max(most, ...line.slice(1).map((cell) => cell.textContent.length));
    set(table, { "--digits": cells.reduce(longest, 1) });
  }

  function moveTo(toRow, toColumn, focus = true) {
    cells[row]?.[column]?.removeAttribute("tabindex");
    row = Math.max(0, Math.min(toRow, names.length - 1));
    column = Math.max(0, Math.min(toColumn, names.length));
    const cell = cells[row]?.[column];
    cell?.setAttribute("tabindex", 0);
    if (focus) cell?.focus();
  }

  /** `wanted` is what a letter key asks for. */
  function press(wanted) {
    if (column === 0) return wanted || edit(row);
    const { state } = chart[row][column - 1];
    const action = wanted ?? (isLocking() ? "lock" : NEXT[state]);
    if (state === "self" || state === action) return;
    if (action === "lock") lock(row, column - 1);
    else decide(row, column - 1, action);
  }

  function onclick({ target }) {
    const cell = target.closest("[role=gridcell], [role=rowheader]");
    if (!cell) return;
    const i = cells.findIndex(([head]) => head.parentNode === cell.parentNode);
    moveTo(i, cells[i].indexOf(cell), false);
    cell.focus({ preventScroll: true });
    press();
  }

  function onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const target = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      PageUp: [row - 10, column],
      PageDown: [row + 10, column],
      Home: [row, 0],
      End: [row, Infinity],
    }[event.key];
    const wanted = KEYS[event.key.toLowerCase()];
    if (target) moveTo(...target);
    else if (wanted || event.key === "Enter" || event.key === " ") press(wanted);
    else return;
    event.preventDefault();
  }

  return { element, show, focus: () => moveTo(row, column) };
}
