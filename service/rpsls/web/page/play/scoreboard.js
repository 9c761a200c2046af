// Both players, their scores, and the clock between them.

import { connected, whenConnectionChanges } from "../shell/connection.js";
import { fill, h } from "../shell/dom.js";
import { nameTag } from "../tournament/labels.js";
import { countdown } from "./countdown.js";
import { doingOf, labelOf, other } from "./story.js";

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
    round.textContent = { waiting: "Waiting", finished: "Final" }[match.status] ?? `Round ${match.round}`;
    const needed = (match.best_of + 1) / 2;
    for (const [seat, player] of players) {
      const { score } = match.seats[seat];
      const pips =
        !match.rounds && needed <= MAX_PIPS && Array.from({ length: needed }, (_, n) => h(n < score ? "i.won" : "i"));
      fill(
        player,
        h("div.who", nameTag(labelOf(match, seat)), seat === side && h("span.you", "you")),
        h("div.tally", h("span.unseen", "Score "), h("b.score", String(score)), pips),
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
