// A few moves on a circle, with an arrow from each winner to its loser. Lengths are percentages of the width.

import { h, set, svg } from "../shell/dom.js";
import { figure } from "../shell/words.js";
import { emblem } from "./emblems.js";
import { isWeighted } from "./payoffs.js";

export const FEW_MOVES = 7;
const MAX_LETTERS = 12;
// With more moves, the arrows are too close together to carry their weights.
const MAX_LABELLED = 5;
const GAP = 1.6;

export const fitsRing = ({ moves }) =>
  moves.length <= FEW_MOVES && moves.every(({ name }) => name.length <= MAX_LETTERS);

/** `buttons` maps each move's name to its button. `stress(name)` brings out that move's arrows. */
export function ring({ moves, rules }, buttons) {
  const radius = Math.min(15, 17.5 - 0.85 * moves.length);
  const reach = 49 - radius;
  // With an odd number, no move stands at the very bottom.
  const lowest = moves.length % 2 ? Math.cos(Math.PI / moves.length) : 1;
  const height = 100 - reach * (1 - lowest);
  const places = new Map(
    moves.map(({ name }, i) => {
      const angle = (2 * Math.PI * i) / moves.length;
      return [name, { x: 50 + reach * Math.sin(angle), y: 50 - reach * Math.cos(angle) }];
    }),
  );
  for (const [name, button] of buttons) {
    const { x, y } = places.get(name);
    set(button, { "--x": x, "--y": y, "--letters": Math.max(8, name.length) }).prepend(emblem(name));
  }
  const arrows = rules.map(({ winner, loser }) => arrow(places.get(winner), places.get(loser), radius + GAP));
  const labelled = moves.length <= MAX_LABELLED && isWeighted({ rules }) ? rules : [];
  const weights = labelled.map(({ winner, loser, weight }) => label(places.get(winner), places.get(loser), weight));
  const lines = svg("svg.arrows", { viewBox: `0 0 100 ${height}`, "aria-hidden": true }, arrows, weights);
  return {
    element: h("div.ring", { "--radius": radius, role: "group", "aria-label": "Moves" }, lines, [...buttons.values()]),
    stress: (name) => {
      for (const [i, { winner }] of rules.entries()) {
        for (const part of [arrows[i], weights[i]]) part?.classList.toggle("stressed", winner === name);
      }
    },
  };
}

// Short of the middle, where the diagonals of a square cross.
function label(from, to, weight) {
  const along = (axis) => from[axis] + 0.42 * (to[axis] - from[axis]);
  return svg("text", { x: along("x"), y: along("y") }, figure(weight));
}

function arrow(from, to, margin) {
  const tip = Math.hypot(to.x - from.x, to.y - from.y) - margin;
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return svg("path", {
    d: `M${margin} 0H${tip - 2}v-.9l2 .9-2 .9v-.9`,
    transform: `translate(${from.x} ${from.y}) rotate(${degrees})`,
  });
}
