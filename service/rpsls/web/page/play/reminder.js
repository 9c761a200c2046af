// Wherever in the site a player is, and in the tab's title, says that another match needs them.

import { asked } from "../shell/address.js";
import { whenConnectionChanges } from "../shell/connection.js";
import { button, h, refill } from "../shell/dom.js";
import { setAlert } from "../shell/title.js";
import { movesAtRisk, whenMovesChange } from "./active-seat.js";
import { hasOpenOffer, records, showRecords } from "./history.js";
import { playHere } from "./seats.js";
import { isToMove, named, offerOf, other } from "./wording.js";

export function reminder() {
  const element = h("aside.reminder", { "aria-label": "Reminder", "aria-live": "polite" });
  const putOff = new Set();

  function show() {
    const due = needs().find(({ key, match }) => match.id !== asked().get("match") && !putOff.has(key));
    refill(element, due && notice(due));
    setAlert(due?.title);
  }

  function notice({ key, match, side, text, isWarning }) {
    function later() {
      putOff.add(key);
      show();
    }
    const go = h("a.button.primary", { href: `#match=${match.id}`, onclick: () => playHere(match.id, side) }, "Go");
    return h(
      "div.toast",
      { "data-key": key, "data-warning": isWarning },
      h("p", text),
      !isWarning && [go, button("Later", later)],
    );
  }

  showRecords(show);
  whenMovesChange(show);
  whenConnectionChanges(show);
  addEventListener("hashchange", show);
  return element;
}

/** The most pressing first. */
function needs() {
  const all = records();
  return [
    ...movesAtRisk().map(({ match, side, move, sent }) => {
      const state = sent ? "not revealed" : "not sent";
      return {
        match,
        side,
        title: `Move ${state}`,
        text: `${move} is ${state} yet. Keep this page open.`,
        isWarning: true,
      };
    }),
    ...all
      .filter(({ match, side }) => isToMove(match, side))
      .map(({ match, side }) => {
        const whose = isOneOfSeveral(match, side, all) ? `${named(match, side)}’s` : "Your";
        const text = `${whose} move against ${named(match, other(side))}`;
        return { key: `${match.id}:${side}:${match.round}`, match, side, title: "Your move", text };
      }),
    ...all
      .filter(hasOpenOffer)
      .map(({ match, side, offer }) => ({ key: offer.id, match, side, title: "Rematch?", text: offerOf(offer) })),
  ];
}

/** Whether this browser also plays for somebody else in the match's tournament. */
const isOneOfSeveral = ({ tournament, seats }, side, all) =>
  Boolean(tournament) &&
  all.some((each) => each.match.tournament === tournament && each.match.seats[each.side].player !== seats[side].player);
