// The fields that a new match and a new tournament share.

import { field, fill, h, select } from "../shell/dom.js";
import { browser, keepForPlay } from "../shell/memory.js";
import { call, client } from "../shell/service.js";
import { counted, duration, oneLine, titleOf } from "../shell/words.js";
import { board } from "./board.js";
import { lengthsOf } from "./lengths.js";

const TURNS = [15, 60, 300, 3600, 86400];

/**
 * The fields for the `rules` and the `pace`, and a `card` that shows the game. The argument has each field's first
 * value, where `rules` is a preset's name or a rule set's id. `termsOf` turns the filled fields into the API's terms.
 */
export async function termsFields({ rules: wanted, length, turn_seconds = "60" }) {
  const [{ presets }, first] = await Promise.all([call("GET", "v1/rule-sets"), client.ruleSet(wanted)]);
  const games = presets.map(({ preset, name }) => [preset, name]);
  const isPreset = (rules) => presets.some(({ preset }) => preset === rules);
  const chosen = presets.find(({ id }) => id === wanted)?.preset ?? wanted;
  if (!isPreset(chosen)) games.unshift([chosen, titleOf(first)]);
  const card = h("section.card.preview");
  const lengthList = h("select", { name: "length" });

  function show(id, ruleSet, preferred) {
    const { lengths, usual } = lengthsOf(ruleSet);
    fill(card, preview(id, ruleSet));
    fill(
      lengthList,
      Array.from(lengths.keys(), (label) => h("option", label)),
    );
    lengthList.value = lengths.has(preferred) ? preferred : usual;
  }

  async function onchange({ target }) {
    const { value } = target;
    const next = await client.ruleSet(value);
    if (target.value === value) show(value, next, lengthList.value);
  }

  // The form may be sent before the lengths of a game that was just picked are shown.
  async function termsOf(filled) {
    const { lengths, usual } = lengthsOf(await client.ruleSet(filled.rules));
    const scoring = lengths.get(filled.length) ?? lengths.get(usual);
    return { rule_set_id: filled.rules, ...scoring, turn_seconds: Number(filled.turn_seconds) };
  }

  show(chosen, first, length);
  return {
    rules: field("Game", select({ name: "rules", onchange }, games, chosen)),
    pace: h(
      "div.pair",
      field("Length", lengthList),
      durationField("Time for a turn", "turn_seconds", TURNS, turn_seconds),
    ),
    card,
    isPreset,
    termsOf,
  };
}

export function preview(id, ruleSet) {
  const { moves, sides, credit } = ruleSet;
  const size = sides ? "Two sides" : counted(moves.length, "move");
  const design = h("a", { href: `#design&rules=${id}` }, "Open in Design");
  const about = h("p.quiet.small", size, credit && ` · by ${credit}`, " · ", design);
  return [h("div.prompt", h("h2", titleOf(ruleSet)), about), board(ruleSet).element];
}

export function durationField(label, name, seconds, chosen) {
  const choices = seconds.map((number) => [String(number), duration(number)]);
  return field(label, select({ name }, choices, chosen));
}

/** Radio buttons as cards. `choices` gives each value's label and a line about it. */
export function choiceCards(legend, name, choices, chosen) {
  const cards = Object.entries(choices).map(([value, [label, about]]) =>
    h(
      "label",
      h("input", { type: "radio", name, value, checked: value === chosen }),
      h("b", label),
      h("span.quiet", about),
    ),
  );
  return h("fieldset", h("legend", legend), h("div.choices", cards));
}

export function nameField({ required = false } = {}) {
  const attributes = { name: "name", value: browser.get("name"), maxlength: 64, autocomplete: "nickname" };
  const input = h("input", { ...attributes, required, pattern: required && ".*\\S.*" });
  return field(required ? "Your name" : "Your name (optional)", input);
}

export function rememberName(typed) {
  keepForPlay("name", oneLine(typed) || null);
  return browser.get("name");
}
