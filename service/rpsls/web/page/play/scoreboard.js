// Both players, their scores, and the clock between them.

import { connected, whenConnectionChanges } from "../shell/connection.js";
import { fill, h } from "../shell/dom.js";
import { figure } from "../shell/words.js";
import { nameTag } from "../tournament/labels.js";
import { countdown } from "./countdown.js";
import { doingOf, labelOf, nameOf, other, pointsOf, SIDES } from "./wording.js";

const MAX_PIPS = 5;

/** The reader's own seat is on the left. */
export function scoreboard(side, signal) {
  const clock = countdown(signal);
  const round = h("div.quiet");
  const offline = h("div.offline", { role: "status" });
  whenConnectionChanges(() => fill(offline, !connected && "Reconnecting…"), signal);
  const left = side ?? "a";
  const players = new Map([
    [left, h("div.player.near")],
    [other(left), h("div.player.far")],
  ]);

  function show(match) {
    clock.show(match);
    round.textContent = { waiting: "Waiting", finished: "Final" }[match.status] ?? roundOf(match);
    const digits = Math.max(...SIDES.map((seat) => pointsOf(match, seat).length));
    for (const [seat, player] of players) {
      const sideName = !match.result && match.seats[seat].side;
      fill(
        player,
        h("div.who", nameTag(labelOf(match, seat)), seat === side && h("span.you", "you")),
        h(
          "div.tally",
          h("span.unseen", "Score "),
          h("b.score", { "--length": digits }, pointsOf(match, seat)),
          pips(match, seat),
        ),
        match.first_to && raceBar(match, seat),
        sideName && h("div.side", h("bdi", sideName)),
        h("div.doing", doingOf(match, seat)),
      );
    }
  }

  const [near, far] = players.values();
  return {
    element: h(
      "section.card.scoreboard",
      { "aria-label": "Score" },
      near,
      h("div.clock", offline, round, clock.element),
      far,
    ),
    show,
  };
}

const roundOf = ({ round, rounds }) => (rounds ? `Round ${round}/${rounds}` : `Round ${round}`);

function pips({ best_of, rounds, seats }, seat) {
  const needed = (best_of + 1) / 2;
  if (!best_of || rounds || needed > MAX_PIPS) return null;
  return Array.from({ length: needed }, (_, n) => h(n < seats[seat].score ? "i.won" : "i"));
}

function raceBar(match, seat) {
  const { first_to } = match;
  const reached = Math.min(match.seats[seat].total, first_to);
  return h("div.race", {
    role: "progressbar",
    "aria-label": nameOf(match, seat),
    "aria-valuenow": reached,
    "aria-valuemax": first_to,
    "aria-valuetext": `${pointsOf(match, seat)} of ${figure(first_to)}`,
    "--share": reached / first_to,
  });
}
