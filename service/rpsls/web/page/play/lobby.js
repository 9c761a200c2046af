// Starting a match, and the way back to those that this browser has a seat in.

import { field, fill, form, h, select } from "../shell/dom.js";
import { browser } from "../shell/memory.js";
import { call, client } from "../shell/service.js";
import { counted, duration, titleOf } from "../shell/words.js";
import { board } from "./board.js";
import { create, held, playHere, release } from "./seats.js";
import { nameOf, other } from "./story.js";

const OPPONENTS = {
  friend: ["A friend", "Send them a link", {}],
  // A stranger who has wandered off should not keep the next one waiting for long.
  stranger: ["A stranger", "Whoever picks the same game and terms", { pool: "page", start_seconds: 120 }],
  adaptive: ["Adaptive bot", "Learns your habits", { opponent: "adaptive" }],
  optimal: ["Optimal bot", "Has no habits to learn", { opponent: "optimal" }],
};
const LENGTHS = [1, 3, 5, 7, 9, 21, 101];
const TURNS = [15, 60, 300, 3600, 86400];
const USUAL = { rules: "rpsls", against: "friend", best_of: "3", turn_seconds: "60" };

/** `offered` is the name or id of a rule set to start with. */
export async function lobby(offered) {
  const last = { ...USUAL, ...browser.get("lobby") };
  const { presets } = await call("GET", "v1/rule-sets");
  const games = presets.map(({ preset, name }) => [preset, name]);
  const wanted = presets.find(({ id }) => id === offered)?.preset ?? (offered || last.rules);
  const ruleSet = await client.ruleSet(wanted);
  if (!presets.some(({ preset }) => preset === wanted)) games.unshift([wanted, titleOf(ruleSet)]);
  const shown = h("section.card.preview", preview(ruleSet));

  async function look({ target }) {
    const { value } = target;
    const chosen = await client.ruleSet(value);
    if (target.value === value) fill(shown, preview(chosen));
  }

  async function start({ name, ...choices }) {
    const { rules, against, best_of, turn_seconds } = choices;
    browser.put("lobby", { ...choices, rules: presets.some(({ preset }) => preset === rules) ? rules : last.rules });
    const terms = {
      rule_set_id: rules,
      best_of: Number(best_of),
      turn_seconds: Number(turn_seconds),
      name: rememberName(name),
    };
    location.hash = `match=${await create({ ...terms, ...OPPONENTS[against][2] })}`;
  }

  const opponents = Object.entries(OPPONENTS).map(([value, [label, about]]) =>
    h(
      "label",
      h("input", { type: "radio", name: "against", value, checked: value === last.against }),
      h("b", label),
      h("span.quiet", about),
    ),
  );
  const setup = form(
    start,
    field("Game", select({ name: "rules", onchange: look }, games, wanted)),
    h("fieldset", h("legend", "Opponent"), h("div.opponents", opponents)),
    h(
      "div.pair",
      field(
        "Length",
        select(
          { name: "best_of" },
          LENGTHS.map((n) => [String(n), `Best of ${n}`]),
          last.best_of,
        ),
      ),
      field(
        "Time for a turn",
        select(
          { name: "turn_seconds" },
          TURNS.map((n) => [String(n), duration(n)]),
          last.turn_seconds,
        ),
      ),
    ),
    nameField(),
    h("button.primary", "Start the match"),
  );
  return h(
    "div.lobby",
    h(
      "header",
      h("h1", "Play a fair match"),
      h("p.quiet", "Both moves are locked in before either is shown, and your browser checks every round."),
    ),
    h("div.column", h("section.card", { "aria-label": "New match" }, setup), ownMatches()),
    shown,
  );
}

export function preview(ruleSet) {
  const about = [counted(ruleSet.moves.length, "move"), ruleSet.credit && ` · by ${ruleSet.credit}`];
  return [h("div.prompt", h("h2", titleOf(ruleSet)), h("p.quiet.small", about)), board(ruleSet).element];
}

export const nameField = () =>
  field(
    "Your name (optional)",
    h("input", { name: "name", value: browser.get("name"), maxlength: 64, autocomplete: "nickname" }),
  );

export function rememberName(typed) {
  browser.put("name", typed.trim() || null);
  return browser.get("name");
}

function ownMatches() {
  const list = h("ul");
  const card = h("section.card.own", { hidden: true }, h("h2", "Your matches"), list);
  async function add([id, side]) {
    try {
      const match = await call("GET", `v1/matches/${id}`);
      const label = match.seats.b.joined ? ["Against ", h("bdi", nameOf(match, other(side)))] : "Nobody has joined";
      const state = match.result ? "Finished" : match.status === "waiting" ? "Waiting" : `Round ${match.round}`;
      list.append(
        h("li", h("a", { href: `#match=${id}`, onclick: () => playHere(id, side) }, label), h("span.quiet", state)),
      );
      card.hidden = false;
    } catch (error) {
      if (error.code !== "unknown-match") throw error;
      release(id, side);
    }
  }
  held().forEach(add);
  return card;
}
