// The finished rounds, each checked by this browser: the last one large, and all of them in a list.

import { fill, h, refill } from "../shell/dom.js";
import { announce } from "../shell/notices.js";
import { client } from "../shell/service.js";
import { downloads } from "./downloads.js";
import { emblem } from "./emblems.js";
import { checkOf, mark } from "./marks.js";
import { nameOf, other, outcomeOf, worthOf } from "./wording.js";

const MAX_LISTED = 100;

/** `witnessed(number)` is whether the reader's seat saw its opponent's commitment before it revealed. */
export function rounds(side, witnessed) {
  const seats = [side ?? "a", other(side ?? "a")];
  // It is there from the start, so that the moves do not shift under a finger.
  const latest = h(
    "section.card.latest",
    { "aria-label": "Last round" },
    h("p.unplayed", "No round has been played yet."),
  );
  const list = h("ol.scrolling");
  const links = h("p");
  const log = h("section.card.rounds", { hidden: true }, h("h2", "Rounds"), list, links);
  const tone = ({ outcome }) => (outcome === "draw" ? "level" : outcome === seats[0] ? "near" : "far");
  let listed = 0;
  let queue = Promise.resolve();

  async function catchUp(match) {
    const last = match.last_round;
    if (!last || last.round <= listed) return;
    const check = await checked(match, last);
    fill(latest, duel(match, last, check));
    const warning = check.kind === "verified" ? "" : ` ${check.summary}.`;
    announce(`Round ${last.round}: ${last.text}. ${outcomeOf(match, last, side)}.${warning}`);
    const all = last.round > listed + 1 ? (await client.transcript(match.id)).rounds : [];
    for (const round of [...all.slice(listed, last.round - 1), last].slice(-MAX_LISTED)) {
      list.prepend(entry(match, round, await checked(match, round)));
    }
    while (list.childElementCount > MAX_LISTED) list.lastElementChild.remove();
    [listed, log.hidden] = [last.round, false];
  }

  async function checked(match, round) {
    return checkOf(round, side, { opens: await client.verifyRound(match, round), witnessed: witnessed?.(round.round) });
  }

  function duel(match, round, check) {
    const [near, far] = seats.map((seat, n) =>
      h(
        `div.throw.${n ? "far" : "near"}`,
        { "data-won": round.outcome === seat },
        h("div", emblem(round[seat].move)),
        h("span", round[seat].move),
      ),
    );
    const words = [h("p.sentence", round.text), h(`p.outcome.${tone(round)}`, outcomeOf(match, round, side))];
    return [near, h("div", words), far, mark(check, check.summary)];
  }

  function entry(match, round, check) {
    const proofs = seats.map((seat) => {
      const { move_as_sent, salt, commitment } = round[seat];
      return [
        h("dt", nameOf(match, seat), ": ", move_as_sent),
        h("dd", "salt ", h("code", salt)),
        h("dd", "commitment ", h("code", commitment)),
      ];
    });
    const worth = worthOf(match, round);
    const summary = [
      h(`span.number.${tone(round)}`, String(round.round)),
      h("span.text", round.text, h("span.unseen", `. ${outcomeOf(match, round, side)}.`)),
      worth && h(`b.worth.${tone(round)}`, { "aria-hidden": true }, `+${worth}`),
      mark(check),
    ];
    return h("li", h("details", h("summary", summary), h("p", check.detail), h("dl", proofs)));
  }

  function show(match) {
    refill(links, downloads(match));
    queue = queue.then(() => catchUp(match)).catch(reportError);
  }

  return { latest, log, show };
}
