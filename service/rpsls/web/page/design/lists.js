import { h } from "../shell/dom.js";

const FIRST_FEW = 4;

/** A list of the first few items, with the rest a click away. `draw` makes an item's `li`, once it is to be seen. */
export function shortList(items, draw) {
  if (items.length <= FIRST_FEW + 1) return h("ul", items.map(draw));
  const rest = items.slice(FIRST_FEW);
  return [
    h("ul", items.slice(0, FIRST_FEW).map(draw)),
    disclosure(`${rest.length.toLocaleString("en")} more`, () => h("ul.scrolling", { tabindex: 0 }, rest.map(draw))),
  ];
}

/** Its content, which may be thousands of rows, is built when it is first opened. */
export function disclosure(summary, content) {
  const details = h("details", h("summary", summary));
  details.addEventListener("toggle", () => details.append(content()), { once: true });
  return details;
}

/** A table with a name at the head of each row. A column whose head is empty is a drawing of the others. */
export function rankingTable(heads, rows) {
  const head = (text) => (text ? h("th", { scope: "col" }, text) : h("td", { "aria-hidden": true }));
  return h("table.ranking", h("thead", h("tr", heads.map(head))), h("tbody", rows));
}

export const rowHead = (name, note) => h("th", { scope: "row" }, h("span", name), note && h("small", note));
