// A knockout as a tree, with a column for each stage and a slot for every match, played or still to come.

import { h } from "../shell/dom.js";
import { pairingCard } from "./pairings.js";
import { advancing, knockoutStage } from "./wording.js";

// A wall screen leaves out a finished stage that has more matches than this.
const WALL_MATCHES = 8;

export function bracket(reading) {
  const { stages, status, planned_stages: depth } = reading.tournament;
  // A player's place in the first stage fixes their slot in every later one.
  const lines = new Map(stages[0].pairings.flatMap(({ a, b }, line) => [a, b].map((player) => [player, line])));
  const columns = [];
  const goingOn = (feeder) => [feeder && advancing(feeder)].find((player) => !reading.labels.get(player)?.left);
  let feeders = [];
  for (let stage = 0; stage < depth; stage++) {
    const pairings = Array.from({ length: 2 ** (depth - stage - 1) });
    for (const pairing of stages[stage]?.pairings ?? []) pairings[lines.get(pairing.a) >> stage] = pairing;
    const slots = pairings.map((pairing, slot) => {
      const players = playersOf(pairing, feeders.slice(2 * slot, 2 * slot + 2), goingOn);
      const card = pairingCard(pairing, reading, players, pairing?.b && advancing(pairing));
      return h("li", { "data-empty": !players.some(Boolean) }, card);
    });
    const live = status === "running" && stage === stages.length - 1;
    const state = stage >= stages.length ? "later" : live ? "now" : "past";
    columns.push(
      h(
        "section",
        { "data-stage": state, "data-crowded": stage < stages.length - 1 && slots.length > WALL_MATCHES },
        h("h3", knockoutStage(depth - stage - 1)),
        h("ol", slots),
      ),
    );
    feeders = pairings;
  }
  return [h("h2", "Bracket"), h("div.bracket", columns)];
}

/** Top first: each player is on the side of the match that they came from. */
function playersOf(pairing, feeders, goingOn) {
  if (!pairing) return feeders.map(goingOn);
  const { a, b } = pairing;
  return feeders[1] && advancing(feeders[1]) === a ? [b, a] : [a, b];
}
