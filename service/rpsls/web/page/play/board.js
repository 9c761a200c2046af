// A game's moves as buttons, which also show what each move beats.

import { fill, h, set } from "../shell/dom.js";
import { fitsRing, ring } from "./ring.js";
import { winsOf } from "./rules.js";
import { tray } from "./tray.js";

/** Without `choose`, the board is only for looking at. */
export function board(ruleSet, choose) {
  const wins = winsOf(ruleSet);
  const small = fitsRing(ruleSet);
  const keys = new Map(ruleSet.moves.map(({ name }) => [name, key(name)]));
  const layout = (small ? ring : tray)(ruleSet, keys);
  const hint = h("p.hint", { "aria-hidden": true });
  const element = h("div.board", layout.element, hint);
  let open = false;
  let chosen = null;

  function key(name) {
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
      { type: "button", "aria-description": small && wins.get(name), ...events },
      h("span.name", name),
    );
  }

  function explain(name) {
    layout.stress(name);
    if (!name) return fill(hint, small && h("span.quiet", "Each arrow points from winner to loser."));
    const beaten = ruleSet.rules.filter(({ winner }) => winner === name).length;
    const underlined = ["nothing", "the underlined move"][beaten] ?? `the ${beaten} underlined moves`;
    fill(hint, h("b", name), " ", small ? wins.get(name) : `beats ${underlined}`);
  }

  /** Whether a move can be chosen now, and which one has been. */
  function show(state) {
    if (chosen !== state.chosen) explain(state.chosen);
    ({ open, chosen } = state);
    set(element, { "data-open": open });
    // Unlike `disabled`, this leaves the keyboard's focus where it is for the next round.
    for (const [name, each] of keys) set(each, { "aria-disabled": !open, "aria-current": name === chosen });
  }

  explain(null);
  return { element, show };
}
