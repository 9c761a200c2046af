// A drawing for each of the best known moves, on a 48 by 48 square. Any other move gets its initial.

import { h, svg } from "../shell/dom.js";
import { folded } from "../shell/words.js";

// An outline, which is tinted, and then lines.
const DRAWINGS = new Map(
  Object.entries({
    rock: ["M5 30l6-15 14-7 13 7 5 15-7 10H13z", "M11 15l10 8 17-8M21 23l-2 9-6 8M19 32l13-1 11-1M32 31l4 9"],
    paper: ["M11 5h18l9 9v29H11z", "M29 5v9h9M17 23h15M17 29h15M17 35h9"],
    scissors: [
      "M20 36a6 6 0 1 1-12 0 6 6 0 0 1 12 0zM40 36a6 6 0 1 1-12 0 6 6 0 0 1 12 0z",
      "M17.5 31L35 5M30.5 31L13 5",
    ],
    lizard: [
      "M26 3c4 2 5 7 2 11 3 5 2 11-1 16-2 4-2 9 3 10 3 .5 6-1 7-4 1 6-4 10-9 9-7-1-9-8-8-15 0-6 0-11 3-16-2-4-1-9 3-11z",
      "M21 18l-6 1-3-5M29 19l6 1 4-5M20 29l-6 0-3 5M28 28l5 1 3 3",
    ],
    spock: [
      "M18 44c-4-3-8-9-12-14-2-3 2-6 5-3l5 5-5-20c-1-4 4-5 5-2 -1-5 4-6 5-2l5 15 5-15c1-4 6-3 5 2 1-2 6-1 5 3l-4 17c0 6-1 10-4 14z",
      "M16 10l4 14M36 10l-4 15",
    ],
    fire: [
      "M25 4c1 9 13 13 13 26a14 14 0 0 1-28 0c0-5 2-8 5-11 1 3 2 4 4 5-1-8 0-15 6-20z",
      "M24 44c-7-3-4-10 1-14 1 5 8 10-1 14",
    ],
    water: ["M24 4c6 9 14 17 14 26a14 14 0 0 1-28 0c0-9 8-17 14-26z", "M17 30c0 4 3 7 7 7"],
    well: ["M10 30h28v13H10zM6 15l7-10h22l7 10z", "M13 15v15M35 15v15M24 15v8M10 36.5h28M20 30v6M29 37v6"],
  }),
);

export function emblem(name) {
  const drawing = DRAWINGS.get(folded(name));
  if (!drawing) {
    const [{ segment }] = new Intl.Segmenter().segment(name);
    return h("span.emblem", { "aria-hidden": true }, segment);
  }
  return svg(
    "svg.emblem",
    { viewBox: "0 0 48 48", "aria-hidden": true },
    drawing.map((d) => svg("path", { d })),
  );
}

export const shield = () =>
  svg(
    "svg.shield",
    { viewBox: "0 0 24 24", "aria-hidden": true },
    svg("path", { d: "M12 2l8 3v7c0 5-4 8-8 10-4-2-8-5-8-10V5zM8 12l3 3 5-6" }),
  );
