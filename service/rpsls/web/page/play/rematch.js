// Offering a rematch, and answering an offer. A match has one rematch, so once an offer has lapsed the next is a
// rematch of that offer.

import { button, fill, h } from "../shell/dom.js";
import { announce } from "../shell/notices.js";
import { client } from "../shell/service.js";
import { setTitle } from "../shell/title.js";
import { goTo, rematch } from "./seats.js";
import { isLapsed, isOfferTo, lapseOf, offerOf } from "./wording.js";

/** `alternative` is a control to put beside these. */
export function rematchControls(seat, alternative, signal) {
  const { match, side } = seat;
  const playAgain = button("Play again", ask, ".primary");
  const element = h("div.actions", playAgain, alternative);
  // The seat in this match, or else in the latest offer that lapsed.
  let last = seat;

  async function ask() {
    goTo(await rematch(last, match.id));
  }

  function show(offer) {
    if (isOfferTo(offer, side)) {
      const news = `${offerOf(offer)}.`;
      const decline = async () => (await client.seat(offer.id, seat.token)).resign();
      announce(news);
      setTitle("Rematch?");
      fill(element, h("p.offered", news), playAgain, button("Decline", decline));
    } else if (isLapsed(offer)) {
      announce(lapseOf(offer, side));
      setTitle("No rematch");
      fill(element, h("p", lapseOf(offer, side)), playAgain, alternative);
    } else {
      fill(element, button("Go to the rematch", ask, ".primary"), alternative);
    }
  }

  async function follow() {
    const { id } = await last.findRematch({ wait: Infinity, signal });
    for await (const offer of client.watch(id, { signal })) {
      // Asking for a rematch that exists gives the seat in it, and offers nothing.
      if (isLapsed(offer)) last = await last.rematch({ signal });
      show(offer);
    }
    if (last.match.id === id) await follow();
  }

  // The button works without the news, so a failure here is not worth the player's attention.
  if (!match.opponent) follow().catch((error) => signal.aborted || console.warn(error));
  return element;
}

/** What has become of the offers after a finished match, a step on from `known`, the latest that was seen. */
export async function latestOffer(match, known) {
  if (known && !known.result) return client.match(known.id);
  return (await client.findRematch((known ?? match).id)) ?? known;
}
