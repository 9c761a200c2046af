// Wherever in the site a player is, says that a match is waiting for their move.

import { asked } from "../shell/address.js";
import { button, h, refill } from "../shell/dom.js";
import { records, showRecords } from "./history.js";
import { playHere } from "./seats.js";
import { isToMove, named, other } from "./story.js";

export function reminder() {
  const element = h("aside.reminder", { "aria-label": "Reminder", "aria-live": "polite" });
  const putOff = new Set();
  const turnOf = ({ match, side }) => `${match.id}:${side}:${match.round}`;

  function show() {
    const due = records().find(
      (each) => isToMove(each.match, each.side) && each.match.id !== asked().get("match") && !putOff.has(turnOf(each)),
    );
    refill(element, due && notice(due));
  }

  function notice({ match, side }) {
    function later() {
      putOff.add(turnOf({ match, side }));
      show();
    }
    return h(
      "div.toast",
      { "data-turn": turnOf({ match, side }) },
      h("p", `Your move against ${named(match, other(side))}`),
      h("a.button.primary", { href: `#match=${match.id}`, onclick: () => playHere(match.id, side) }, "Go"),
      button("Later", later),
    );
  }

  showRecords(show);
  addEventListener("hashchange", show);
  return element;
}
