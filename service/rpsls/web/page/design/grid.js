// The chart that is edited by clicking. It is one tab stop, and the arrow keys move within it.

import { fill, h, set } from "../shell/dom.js";
import { chartOf } from "./draft.js";

const NEXT = { win: "loss", loss: "tie", tie: "win", missing: "win", contradicted: "win" };
const KEYS = { w: "win", l: "loss", t: "tie" };
const SIGNS = { win: "W", loss: "L", tie: "T", missing: "?", contradicted: "!", self: "" };
const SAYS = {
  win: "beats",
  loss: "loses to",
  tie: "ties with",
  self: "ties with",
  missing: "has no rule against",
  contradicted: "has conflicting rules against",
};
const ROOMY = 9;

/** Calls `decide(i, j, state, weight)` for a cell, and `edit(i)` for a move's name. */
export function grid({ decide, edit }) {
  const table = h("div.grid", { role: "grid", "aria-label": "Who beats whom", onclick, onkeydown });
  const caption = h("p.caption", { "aria-hidden": true });
  let names = [];
  let chart = [];
  // Column 0 of each row is the move's name.
  let cells = [];
  let [row, column] = [0, 2];

  for (const type of ["pointerover", "focusin"]) {
    table.addEventListener(type, ({ target }) => (caption.textContent = target.ariaLabel ?? ""));
  }

  function show(draft) {
    const wanted = draft.moves.map((move) => move.name);
    if (wanted.join("\n") !== names.join("\n")) build(wanted);
    const before = chart;
    chart = chartOf(draft);
    chart.forEach((entries, i) => {
      entries.forEach(({ state, weight }, j) => {
        if (before[i]?.[j].state !== state || before[i][j].weight !== weight) paint(i, j, state, weight);
      });
    });
    caption.textContent = table.contains(document.activeElement) ? document.activeElement.ariaLabel : "";
  }

  function build(wanted) {
    const focused = table.contains(document.activeElement);
    [names, chart] = [wanted, []];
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
    set(table, { "--moves": names.length, "data-dense": names.length > ROOMY });
    moveTo(row, column, focused);
  }

  function paint(i, j, state, weight = 1) {
    const cell = cells[i][j + 1];
    const by = weight === 1 ? "" : ` by ${weight}`;
    cell.className = by ? `${state} weighted` : state;
    cell.ariaLabel = `${names[i]} ${SAYS[state]} ${names[j]}${by}`;
    cell.textContent = by ? `${state === "win" ? "+" : "−"}${Number(weight.toPrecision(2))}` : SIGNS[state];
  }

  function moveTo(toRow, toColumn, focus = true) {
    cells[row]?.[column]?.removeAttribute("tabindex");
    row = Math.max(0, Math.min(toRow, names.length - 1));
    column = Math.max(0, Math.min(toColumn, names.length));
    const cell = cells[row]?.[column];
    cell?.setAttribute("tabindex", 0);
    if (focus) cell?.focus();
  }

  function press(wanted) {
    if (column === 0) return wanted || edit(row);
    const { state, weight } = chart[row][column - 1];
    if (state !== "self" && state !== wanted) decide(row, column - 1, wanted ?? NEXT[state], weight);
  }

  function onclick({ target }) {
    const cell = target.closest("[role=gridcell], [role=rowheader]");
    if (!cell) return;
    const i = cells.findIndex(([head]) => head.parentNode === cell.parentNode);
    moveTo(i, cells[i].indexOf(cell));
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

  return { element: h("div", h("div.grid-window", table), caption), show, focus: () => moveTo(row, column) };
}
