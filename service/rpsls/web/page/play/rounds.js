// The finished rounds, each checked by this browser: the last one large, and all of them in a list.

import { fill, h } from "../shell/dom.js";
import { announce } from "../shell/notices.js";
import { call, client } from "../shell/service.js";
import { emblem, shield } from "./emblems.js";
import { nameOf, other, outcomeOf } from "./story.js";

const MAX_LISTED = 100;

export function rounds(id, side) {
  const seats = [side ?? "a", other(side ?? "a")];
  const transcript = `v1/matches/${encodeURIComponent(id)}/transcript`;
  // It is there from the start, so that the moves do not shift under a finger.
  const latest = h(
    "section.card.latest",
    { "aria-label": "Last round" },
    h("p.unplayed", "No round has been played yet."),
  );
  const list = h("ol.scrolling");
  const link = h("a.small", { href: transcript, download: "transcript.json" }, "Download the transcript");
  const log = h("section.card.rounds", { hidden: true }, h("h2", "Rounds"), list, link);
  const tone = ({ outcome }) => (outcome === "draw" ? "level" : outcome === seats[0] ? "near" : "far");
  let listed = 0;
  let queue = Promise.resolve();

  async function catchUp(match) {
    const last = match.last_round;
    if (!last || last.round <= listed) return;
    const verified = await client.verifyRound(match, last);
    fill(latest, duel(match, last, verified));
    announce(
      `Round ${last.round}: ${last.text}. ${outcomeOf(match, last, side)}.${verified ? "" : " It failed this browser's check."}`,
    );
    const missed = last.round > listed + 1 ? (await call("GET", transcript)).rounds.slice(listed, last.round - 1) : [];
    for (const round of [...missed, last].slice(-MAX_LISTED)) {
      list.prepend(entry(match, round, await client.verifyRound(match, round)));
    }
    while (list.childElementCount > MAX_LISTED) list.lastElementChild.remove();
    [listed, log.hidden] = [last.round, false];
  }

  function duel(match, round, verified) {
    const [near, far] = seats.map((seat, n) =>
      h(
        `div.throw.${n ? "far" : "near"}`,
        { "data-won": round.outcome === seat },
        h("div", emblem(round[seat].move)),
        h("span", round[seat].move),
      ),
    );
    const words = [h("p.sentence", round.text), h(`p.outcome.${tone(round)}`, outcomeOf(match, round, side))];
    return [
      near,
      h("div", words),
      far,
      mark(
        verified,
        verified ? `Round ${round.round} verified by this browser` : `Round ${round.round} failed this browser's check`,
      ),
    ];
  }

  function entry(match, round, verified) {
    const proofs = seats.map((seat) => {
      const { move_as_sent, salt, commitment } = round[seat];
      return [
        h("dt", nameOf(match, seat), ": ", move_as_sent),
        h("dd", "salt ", h("code", salt)),
        h("dd", "commitment ", h("code", commitment)),
      ];
    });
    const summary = [
      h(`span.number.${tone(round)}`, String(round.round)),
      h("span.text", round.text, h("span.unseen", `. ${outcomeOf(match, round, side)}.`)),
      mark(verified, verified ? "Verified" : "Failed"),
    ];
    return h("li", h("details", h("summary", summary), h("dl", proofs)));
  }

  function show(match) {
    queue = queue.then(() => catchUp(match)).catch(reportError);
  }

  return { latest, log, show };
}

const mark = (verified, words) => h(`span.mark.${verified ? "verified" : "failed"}`, verified && shield(), words);
