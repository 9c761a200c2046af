// Moves that are too many or too long for a ring, in alphabetical order, with a box to find one of many by name.

import { form, h } from "../shell/dom.js";
import { counted, folded } from "../shell/words.js";
import { FEW_MOVES } from "./ring.js";

/** `buttons` maps each move's name to its button. `stress(name)` marks the moves that it beats, and `clear` ends a search. */
export function tray({ moves, rules }, buttons) {
  const sorted = moves.toSorted((a, b) => a.name.localeCompare(b.name));
  const spellings = ({ name, aliases }) => [name, ...aliases].map(folded);
  const search = h("input", {
    type: "search",
    placeholder: `Find one of ${counted(moves.length, "move")}`,
    "aria-label": "Find a move",
    enterkeyhint: "go",
    oninput: filter,
    onkeydown: (event) => event.key === "ArrowDown" && step(event, shown[0]),
  });
  const none = h("p.quiet", { role: "status" });
  let shown = [];

  function filter() {
    const wanted = folded(search.value);
    shown = sorted.filter((move) => spellings(move).some((name) => name.includes(wanted)));
    for (const { name } of moves) buttons.get(name).hidden = !shown.some((move) => move.name === name);
    none.textContent = shown.length ? "" : "No move has that name.";
    stopAt(shown[0]);
  }

  // The whole tray is one tab stop.
  function stopAt(move) {
    for (const [name, button] of buttons) button.tabIndex = name === move?.name ? 0 : -1;
  }

  function focus(move) {
    if (!move) return;
    stopAt(move);
    buttons.get(move.name).focus();
  }

  function step(event, move) {
    event.preventDefault();
    focus(move);
  }

  function onkeydown(event) {
    const here = shown.findIndex(({ name }) => buttons.get(name) === event.target);
    const row = getComputedStyle(list).gridTemplateColumns.split(" ").length;
    const steps = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -row,
      ArrowDown: row,
      Home: -here,
      End: shown.length - 1 - here,
    };
    if (here < 0 || !(event.key in steps)) return;
    step(event, shown[here + steps[event.key]]);
    if (event.key === "ArrowUp" && here < row) search.focus();
  }

  /** Takes the move that the search means. If it could mean several, goes to the first. */
  function submit() {
    const meant = shown.length === 1 ? shown[0] : shown.find((move) => spellings(move).includes(folded(search.value)));
    if (meant) buttons.get(meant.name).click();
    else focus(shown[0]);
  }

  function clear() {
    if (!search.value) return;
    search.value = "";
    filter();
  }

  function stress(name) {
    const beaten = new Set(rules.flatMap(({ winner, loser }) => (winner === name ? loser : [])));
    for (const [other, button] of buttons) button.classList.toggle("beaten", beaten.has(other));
  }

  filter();
  const longestWord = Math.max(...moves.flatMap(({ name }) => name.split(/[ -]/)).map((word) => word.length));
  const list = h(
    "div.scrolling",
    { role: "toolbar", "aria-label": "Moves", "--letters": longestWord, onkeydown },
    sorted.map(({ name }) => buttons.get(name)),
  );
  return { element: h("div.tray", moves.length > FEW_MOVES && form(submit, search), list, none), stress, clear };
}
