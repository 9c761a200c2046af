// The fields that a new match and a new tournament share.

import { field, fill, h, select } from "../shell/dom.js";
import { browser } from "../shell/memory.js";
import { call, client } from "../shell/service.js";
import { counted, duration, titleOf } from "../shell/words.js";
import { board } from "./board.js";

const LENGTHS = [1, 3, 5, 7, 9, 21, 101];
const TURNS = [15, 60, 300, 3600, 86400];

/** A list of games with `wanted` chosen, which is a preset's name or a rule set's id, and a card that shows it. */
export async function gameField(wanted) {
  const [{ presets }, ruleSet] = await Promise.all([call("GET", "v1/rule-sets"), client.ruleSet(wanted)]);
  const games = presets.map(({ preset, name }) => [preset, name]);
  const isPreset = (rules) => presets.some(({ preset }) => preset === rules);
  const chosen = presets.find(({ id }) => id === wanted)?.preset ?? wanted;
  if (!isPreset(chosen)) games.unshift([chosen, titleOf(ruleSet)]);
  const card = h("section.card.preview", preview(chosen, ruleSet));

  async function look({ target }) {
    const { value } = target;
    const next = await client.ruleSet(value);
    if (target.value === value) fill(card, preview(value, next));
  }

  return { element: field("Game", select({ name: "rules", onchange: look }, games, chosen)), card, isPreset };
}

export function preview(id, ruleSet) {
  const about = [counted(ruleSet.moves.length, "move"), ruleSet.credit && ` · by ${ruleSet.credit}`, " · "];
  const heading = h("div.prompt", h("h2", titleOf(ruleSet)), h("p.quiet.small", about, designLink(id)));
  return [heading, board(ruleSet).element];
}

export const designLink = (id) => h("a", { href: `#design&rules=${id}` }, "Open in Design");

export function numberField(label, name, numbers, worded, chosen) {
  const choices = numbers.map((number) => [String(number), worded(number)]);
  return field(label, select({ name }, choices, chosen));
}

export const paceFields = ({ best_of, turn_seconds }) =>
  h(
    "div.pair",
    numberField("Length", "best_of", LENGTHS, (n) => `Best of ${n}`, best_of),
    numberField("Time for a turn", "turn_seconds", TURNS, duration, turn_seconds),
  );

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
  browser.put("name", typed.trim() || null);
  return browser.get("name");
}
