// The chart that is edited by clicking. It is one tab stop, and the arrow keys move within it.

import { fill, h, set } from "../shell/dom.js";
import { namesOf } from "./draft.js";
import { axesOf, cellsOf, labelsOf } from "./kinds.js";
import { cellSentence, cellText, unitOf } from "./units.js";

const ROOMY = 9;
// Up to this many moves, every row is on the page. A larger chart scrolls in a window, under its column heads.
const WHOLE = 32;
// A row with more characters than this, gaps included, does not fit beside the report.
const NARROW = 80;

/**
 * Calls `onCell(i, j, cell, key)` for a click on a cell or a character typed on it, and `onMove(i, side)` for a click
 * on a move's name.
 */
export function grid({ onCell, onMove }) {
  const table = h("div.grid", { role: "grid", "aria-label": "Who beats whom", onclick, onkeydown });
  const caption = h("p.caption", { "aria-hidden": true });
  const secondSide = h("p.second-side");
  const element = h("div", secondSide, h("div.grid-window", table), caption);
  let labels = [[], []];
  let chart = [];
  let unit;
  // Row 0 and column 0 hold the moves' names. Row 0 can be reached only if it names another side's moves.
  let cells = [];
  let topRow = 1;
  let [row, column] = [1, 2];

  for (const type of ["pointerover", "focusin"]) table.addEventListener(type, ({ target }) => describe(target));

  function describe(cell) {
    caption.textContent = [cell?.ariaLabel, cell?.getAttribute("aria-description")].filter(Boolean).join(", ");
  }

  function show(draft) {
    const isNew = JSON.stringify(labelsOf(draft)) !== JSON.stringify(labels);
    if (isNew) build(draft);
    const before = isNew || unitOf(draft) !== unit ? [] : chart;
    [chart, unit] = [cellsOf(draft), unitOf(draft)];
    const isSame = (a, b) => ["state", "margin", "multiplier", "locked"].every((part) => a?.[part] === b[part]);
    for (const [i, entries] of chart.entries()) {
      for (const [j, entry] of entries.entries()) if (!isSame(before[i]?.[j], entry)) paint(i, j);
    }
    // A click must never move the cells.
    if (!before.length) fitFigures();
    element.hidden = !labels.flat().length;
    describe(table.querySelector(":focus"));
  }

  function build(draft) {
    const focused = table.contains(document.activeElement);
    const [rows, columns] = axesOf(draft).map(namesOf);
    const [first, second] = draft.sides ?? [];
    [labels, topRow] = [labelsOf(draft), second ? 0 : 1];
    const head = (role, name, label) =>
      h("div", { role, "aria-label": label && `${label}: edit`, "aria-haspopup": label && "dialog" }, h("span", name));
    const corner = h("div.corner", { role: "columnheader" }, first ? h("span", first.name) : h("span.unseen", "Move"));
    cells = [
      [corner, ...columns.map((name, j) => head("columnheader", name, second && labels[1][j]))],
      ...rows.map((name, i) => [
        head("rowheader", name, labels[0][i]),
        ...columns.map(() => h("div", { role: "gridcell" })),
      ]),
    ];
    fill(
      table,
      cells.map((line) => h("div", { role: "row" }, line)),
    );
    fill(secondSide, second?.name).hidden = !second;
    const size = Math.max(rows.length, columns.length);
    set(table, { "--moves": columns.length || 1, "data-dense": size > ROOMY, "data-windowed": size > WHOLE });
    moveTo(row, column, focused);
  }

  function paint(i, j) {
    const entry = chart[i][j];
    const cell = cells[i + 1][j + 1];
    cell.className = entry.state;
    cell.textContent = cellText(entry, unit);
    set(cell, {
      "aria-label": cellSentence(labels[0][i], labels[1][j], entry, unit),
      "aria-description": entry.locked && "locked",
    });
  }

  function fitFigures() {
    const longest = (most, line) => Math.max(most, ...line.slice(1).map((cell) => cell.textContent.length));
    const digits = cells.slice(1).reduce(longest, 1);
    set(table, { "--digits": digits, "data-wide": labels[1].length * Math.max(3, digits + 1) > NARROW });
  }

  function moveTo(toRow, toColumn, focus = true) {
    cells[row]?.[column]?.removeAttribute("tabindex");
    row = Math.max(topRow, Math.min(toRow, labels[0].length));
    column = Math.max(0, Math.min(toColumn, labels[1].length));
    const cell = cells[row]?.[column];
    cell?.setAttribute("tabindex", 0);
    if (focus) cell?.focus();
  }

  function press(key) {
    if (row && column) onCell(row - 1, column - 1, chart[row - 1][column - 1], key);
    else if (!key && (row || column)) onMove((row || column) - 1, row ? 0 : 1);
  }

  function onclick({ target }) {
    const cell = target.closest("[role=gridcell], [aria-haspopup]");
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
    const isPress = event.key === "Enter" || event.key === " ";
    if (target || isPress) event.preventDefault();
    if (target) moveTo(...target);
    else if (isPress) press();
    // The character goes on to the field of any dialog that it opens.
    else if (event.key.length === 1) press(event.key.toLowerCase());
  }

  return { element, show, focus: () => moveTo(row, column) };
}
