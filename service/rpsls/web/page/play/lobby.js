// Starting a match, and the way back to those that this browser has a seat in.

import { form, h } from "../shell/dom.js";
import { browser, keepForPlay } from "../shell/memory.js";
import { records } from "./history.js";
import { search } from "./search.js";
import { create, goTo } from "./seats.js";
import { choiceCards, nameField, rememberName, termsFields } from "./terms.js";
import { yourMatches } from "./your-matches.js";

const OPPONENTS = {
  friend: ["A friend", "Send them a link"],
  stranger: ["A stranger", "Whoever picks the same game and terms"],
  adaptive: ["Adaptive bot", "Learns your habits"],
  optimal: ["Optimal bot", "Has no habits to learn"],
};
const USUAL = { rules: "rpsls", against: "friend" };

/** `offered` is the name or id of a rule set to start with. */
export async function lobby(offered, signal) {
  const last = { ...USUAL, ...browser.get("lobby") };
  const game = await termsFields({ ...last, rules: offered || last.rules });

  async function start({ name, ...choices }) {
    keepForPlay("lobby", { ...choices, rules: game.isPreset(choices.rules) ? choices.rules : last.rules });
    goTo(await open(choices.against, { ...(await game.termsOf(choices)), name: rememberName(name) }));
  }

  const setup = form(
    start,
    game.rules,
    choiceCards("Opponent", "against", OPPONENTS, last.against),
    game.pace,
    nameField(),
    h("button.primary", "Start the match"),
  );
  const cards = [h("section.card", { "aria-label": "New match" }, setup), game.card];
  const own = yourMatches(signal);
  return h(
    "div.lobby",
    h(
      "header",
      h("h1", "Play a fair match"),
      h("p.quiet", "Both moves are locked in before either is shown, and your browser checks every round."),
    ),
    records().some(({ match }) => !match.result) ? [own, cards] : [cards, own],
  );
}

function open(against, terms) {
  if (against === "stranger") return search(terms);
  // A friend has the server's usual day to join, which is also the first turn's clock. A bot is there at once.
  return create(against === "friend" ? terms : { ...terms, opponent: against, start_seconds: terms.turn_seconds });
}
