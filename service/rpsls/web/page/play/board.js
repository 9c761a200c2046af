// A game's moves as buttons, which also show what each move beats or gains.

import { fill, h, place, set } from "../shell/dom.js";
import { fitsGrid, gainsOf, legendOf, payoffGrid, sideOf } from "./payoffs.js";
import { fitsRing, ring } from "./ring.js";
import { winsOf } from "./rules.js";
import { tray } from "./tray.js";

/**
 * Without `choose`, the board is only for looking at. `show` takes whether a move can be chosen now, which one has
 * been, and in a game of two sides, the name of the side to show.
 */
export const board = (ruleSet, choose) =>
  ruleSet.sides ? twoSidedBoard(ruleSet, choose) : moveButtons(ruleSet.moves, chartStyle(ruleSet), choose);

function twoSidedBoard(ruleSet, choose) {
  const boards = new Map(
    ruleSet.sides.map(({ name }) => {
      const side = sideOf(ruleSet, name);
      return [name, moveButtons(side.moves, sideStyle(side), choose)];
    }),
  );
  const element = h("div", boards.get(ruleSet.sides[0].name).element);
  function show(state) {
    const next = boards.get(state.sideName);
    const hadFocus = element.contains(document.activeElement);
    next.show(state);
    place(element, next.element);
    if (hadFocus && !element.contains(document.activeElement)) next.focus();
  }
  return { element, show };
}

// A style lays the buttons out, and gives each move's description and the hint for the move that is pointed at.

function chartStyle(ruleSet) {
  if (fitsRing(ruleSet)) {
    const wins = winsOf(ruleSet);
    const legend = "Each arrow points from winner to loser.";
    return {
      layOut: (buttons) => ring(ruleSet, buttons),
      descriptions: wins,
      hintOf: (name) => wins.get(name),
      legend,
    };
  }
  function hintOf(name) {
    const beaten = ruleSet.rules.filter(({ winner }) => winner === name).length;
    return `beats ${["nothing", "the underlined move"][beaten] ?? `the ${beaten} underlined moves`}`;
  }
  return { layOut: (buttons) => tray(ruleSet, buttons), hintOf };
}

function sideStyle(side) {
  const legend = legendOf(side);
  if (fitsGrid(side)) return { layOut: (buttons) => payoffGrid(side, buttons), legend };
  const gains = gainsOf(side);
  return { layOut: (buttons) => tray({ ...side, rules: [] }, buttons), hintOf: (name) => gains.get(name), legend };
}

function moveButtons(moves, { layOut, descriptions, hintOf, legend }, choose) {
  const buttons = new Map(moves.map(({ name }) => [name, moveButton(name)]));
  const layout = layOut(buttons);
  const hint = h("p.hint", { "aria-hidden": true });
  const element = h("div.board", layout.element, hint);
  let open = false;
  let chosen = null;

  function moveButton(name) {
    const point = () => explain(name);
    const leave = () => explain(chosen);
    // A bot answers so fast that the second half of a double click would play the next round.
    function onclick({ detail }) {
      if (!open || detail > 1) return point();
      layout.clear?.();
      choose(name);
    }
    const events = { onclick, onpointerenter: point, onfocus: point, onpointerleave: leave, onblur: leave };
    return h(
      "button.move",
      { type: "button", "aria-description": descriptions?.get(name), ...events },
      h("span.name", name),
    );
  }

  function explain(name) {
    layout.stress?.(name);
    fill(hint, name && hintOf ? [h("b", name), " ", hintOf(name)] : legend && h("span.quiet", legend));
  }

  function show(state) {
    if (chosen !== state.chosen) explain(state.chosen);
    ({ open, chosen } = state);
    set(element, { "data-open": open });
    // Unlike `disabled`, this leaves the keyboard's focus where it is for the next round.
    for (const [name, each] of buttons) set(each, { "aria-disabled": !open, "aria-current": name === chosen });
  }

  const focus = () => [...buttons.values()].find(({ tabIndex }) => tabIndex === 0).focus({ preventScroll: true });

  explain(null);
  return { element, show, focus };
}
