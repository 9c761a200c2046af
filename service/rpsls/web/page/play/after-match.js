// What a player can do once their match has finished.

import { button, h } from "../shell/dom.js";
import { pause } from "../shell/time.js";
import { wayBack } from "../tournament/addresses.js";
import { rematchControls } from "./rematch.js";
import { isSearch, searchAgain } from "./search.js";
import { goTo } from "./seats.js";
import { hasOpponent } from "./wording.js";

// Long enough to read the last round.
const RESULT_SECONDS = 5;

/** `live` is whether the match ended while it was on the screen. */
export function nextSteps(seat, live, signal) {
  const { match } = seat;
  const newMatch = (kind = "") => h(`a.button${kind}`, { href: `#rules=${match.rule_set_id}` }, "New match");
  if (match.tournament) return backToTournament(match, seat.side, live, signal);
  if (hasOpponent(match)) return rematchControls(seat, newMatch(), signal);
  if (!isSearch(match)) return h("div.actions", newMatch(".primary"));
  const again = button("Search again", async () => goTo(await searchAgain(match)), ".primary");
  return h("div.actions", again, newMatch());
}

export function backToTournament(match, side, live, signal) {
  const href = wayBack(match, side);
  if (live) pause(RESULT_SECONDS).then(() => signal.aborted || location.assign(href));
  const note = live && h("p.quiet", "You will be taken back in a moment.");
  return h("div.actions", h("a.button.primary", { href }, "Back to the tournament"), note);
}
