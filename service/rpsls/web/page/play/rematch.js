// What a player can do once their match has finished.

import { button, fill, h } from "../shell/dom.js";
import { announce } from "../shell/notices.js";
import { client } from "../shell/service.js";
import { pause } from "../shell/time.js";
import { wayBack } from "../tournament/addresses.js";
import { isSearch, search } from "./search.js";
import { goTo, rematch } from "./seats.js";
import { isFull, named, other } from "./story.js";

// Long enough to read the last round.
const RESULT_SECONDS = 5;

/** `live` is whether the match ended while it was on the screen. */
export function sequel(seat, live, signal) {
  const { match } = seat;
  if (match.tournament) return backToTournament(match, seat.side, live, signal);
  if (isSearch(match)) return h("div.actions", searchAgain(match), newMatch(match));
  if (!isFull(match)) return h("div.actions", newMatch(match, ".primary"));
  return rematchOffer(seat, signal);
}

const newMatch = ({ rule_set_id }, kind = "") => h(`a.button${kind}`, { href: `#rules=${rule_set_id}` }, "New match");

function searchAgain({ rule_set_id, best_of, turn_seconds, seats }) {
  async function again() {
    goTo(await search({ rule_set_id, best_of, turn_seconds, name: seats.a.name }));
  }
  return button("Search again", again, ".primary");
}

export function backToTournament(match, side, live, signal) {
  const href = wayBack(match, side);
  if (live) pause(RESULT_SECONDS).then(() => signal.aborted || location.assign(href));
  const note = live && h("p.quiet", "You will be taken back in a moment.");
  return h("div.actions", h("a.button.primary", { href }, "Back to the tournament"), note);
}

function rematchOffer(seat, signal) {
  const { match, side } = seat;
  const element = h("div.actions", button("Play again", accept, ".primary"), newMatch(match));

  async function accept() {
    goTo(await rematch(seat));
  }

  function show(offer) {
    const { id, status, offered_by } = offer;
    if (status === "waiting" && offered_by !== side) {
      const news = `${named(match, other(side))} offers a rematch.`;
      const decline = async () => (await client.seat(id, seat.token)).resign();
      announce(news);
      document.title = "Rematch? · rpsls";
      fill(element, h("p.offered", news), button("Play again", accept, ".primary"), button("Decline", decline));
    } else if (status === "finished" && !isFull(offer)) {
      fill(element, h("p", "The rematch is off."), newMatch(match, ".primary"));
    } else {
      fill(element, button("Go to the rematch", accept, ".primary"), newMatch(match));
    }
  }

  async function follow() {
    const { id } = await seat.findRematch({ wait: Infinity, signal });
    for await (const offer of client.watch(id, { signal })) show(offer);
  }

  // The button works without the news, so a failure here is not worth the player's attention.
  if (!match.opponent) follow().catch((error) => signal.aborted || console.warn(error));
  return element;
}
