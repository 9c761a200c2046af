// What a tournament's players are called, in the tournament and in its matches, and whether they have left.

import { h } from "../shell/dom.js";
import { client } from "../shell/service.js";
import { folded, isolated, shortened } from "../shell/words.js";

const VISIBLE = /[^\p{White_Space}\p{Cc}\p{M}\p{Default_Ignorable_Code_Point}\u2800]/u;

const known = new Map();
const readings = new Map();

export const isBlank = (name) => !VISIBLE.test(name ?? "");

/** Each player's `{name, suffix, left}`, by their id. A later namesake has a number, which nothing changes. */
export function labelsOf({ id, standings, departed }) {
  const counts = new Map();
  const labels = new Map();
  for (const { player, name, left } of [...standings, ...departed].sort((a, b) => a.joined - b.joined)) {
    const shown = isBlank(name) ? player : name;
    const count = (counts.get(folded(shown)) ?? 0) + 1;
    counts.set(folded(shown), count);
    labels.set(player, { name: shown, suffix: count > 1 ? ` (${count})` : "", left });
  }
  known.set(id, labels);
  return labels;
}

/** The label of a match's seat, once this page has read its tournament. */
export const seatLabel = ({ tournament, seats }, seat) => known.get(tournament)?.get(seats[seat].player);

/** Reads a match's tournament at its end, and before that if its labels are unknown. The match never waits for it. */
export function readLabels(match, redraw) {
  const { id, tournament, result } = match;
  const moment = `${id} ${Boolean(result)}`;
  if (!tournament || readings.has(moment) || (!result && seatLabel(match, "a"))) return;
  readings.set(moment, "pending");
  client
    .tournament(tournament)
    .then(labelsOf, console.warn)
    .then(() => readings.set(moment, "done") && redraw());
}

export const isBeingRead = ({ id, result }) => readings.get(`${id} ${Boolean(result)}`) === "pending";

export const textOf = ({ name, suffix }) => name + suffix;

/** For the middle of a sentence. */
export const mention = ({ name, suffix }, length = 64) => isolated(shortened(name, length) + suffix);

/** The name may be cut to fit, and its number never is. */
export const nameTag = ({ name, suffix }) => h("span.name-tag", h("bdi", name), suffix && h("span", suffix));
