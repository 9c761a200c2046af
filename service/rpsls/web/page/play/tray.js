// Many moves, in alphabetical order, with a box to find one by name.

import { form, h } from "../shell/dom.js";
import { counted, folded } from "../shell/words.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** `keys` maps each move's name to its button. `stress(name)` marks the moves that it beats. */
export function tray({ moves, rules }, keys) {
  const sorted = moves.toSorted((a, b) => a.name.localeCompare(b.name));
  const spellings = ({ name, aliases }) => [name, ...aliases].map(folded);
  const search = h("input", {
    type: "search",
    placeholder: `Find one of ${counted(moves.length, "move")}`,
    "aria-label": "Find a move",
    oninput: filter,
  });
  const none = h("p.quiet", { role: "status" });
  let shown = [];

  function filter() {
    const wanted = folded(search.value);
    shown = sorted.filter((move) => spellings(move).some((name) => name.includes(wanted)));
    for (const { name } of moves) keys.get(name).hidden = !shown.some((move) => move.name === name);
    none.textContent = shown.length ? "" : "No move has that name.";
    stopAt(shown[0]);
  }

  // The whole tray is one tab stop.
  function stopAt(move) {
    for (const [name, key] of keys) key.tabIndex = name === move?.name ? 0 : -1;
  }

  function onkeydown(event) {
    if (!STEPS[event.key]) return;
    event.preventDefault();
    const here = shown.findIndex(({ name }) => keys.get(name) === event.target);
    const next = shown.at((here + STEPS[event.key]) % shown.length);
    stopAt(next);
    keys.get(next.name).focus();
  }

  function submit() {
    const meant = shown.length === 1 ? shown[0] : shown.find((move) => spellings(move).includes(folded(search.value)));
    if (!meant) return;
    search.value = "";
    filter();
    keys.get(meant.name).click();
  }

  function stress(name) {
    const beaten = new Set(rules.flatMap(({ winner, loser }) => (winner === name ? loser : [])));
    for (const [other, key] of keys) key.classList.toggle("beaten", beaten.has(other));
  }

  filter();
  const list = h(
    "div.scrolling",
    { role: "toolbar", "aria-label": "Moves", onkeydown },
    sorted.map(({ name }) => keys.get(name)),
  );
  return { element: h("div.tray", form(submit, search), list, none), stress };
}
