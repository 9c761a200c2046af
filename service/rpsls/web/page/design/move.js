// The dialogs that put a game into words: one for a move, and one for the rules that wait for a verb.

import { ask } from "../shell/dialog.js";
import { field, h } from "../shell/dom.js";
import { finder, PLAIN_VERB, removeMove, reviseMove } from "./draft.js";
import { isScore, scoreOf, unitOf } from "./figures.js";

const ONE_LINE = String.raw`(?=.*\S)\P{Cc}+`;
const [MIN_WEIGHT, MAX_WEIGHT] = [0.000001, 1000];
const VERBS_AT_ONCE = 50;

export const nameInput = (attributes) =>
  h("input", { name: "name", required: true, maxlength: 64, pattern: ONE_LINE, autocomplete: "off", ...attributes });

export const phraseInput = (attributes) => nameInput({ required: false, maxlength: 256, ...attributes });

const verbInput = ({ verb }, n, label) =>
  phraseInput({ name: `verb${n}`, value: verb, placeholder: PLAIN_VERB, "aria-label": label });

/** Resolves to the edited draft, or to undefined. */
export function editMove(draft, i) {
  const { name, gesture } = draft.moves[i];
  const find = finder(draft);
  const size = sizeOfWin(unitOf(draft));
  const winRow = (rule, n) =>
    h("div", verbInput(rule, n, `Verb against ${rule.loser}`), h("span", rule.loser), size.input(rule, n));
  const wins = draft.rules.flatMap((rule, n) => (find(rule.winner) === i ? winRow(rule, n) : []));
  const content = [
    field("Name", nameInput({ value: name })),
    field("Gesture", phraseInput({ name: "gesture", value: gesture, placeholder: "How a player shows it, if at all" })),
    wins.length > 0 && h("fieldset.wins", h("legend", `Its wins: the verb, and ${size.meaning}`), wins),
  ];
  const actions = [
    h("button.primary", "Save"),
    h("button.danger", { name: "remove", value: "yes", formnovalidate: true }, "Remove move"),
  ];
  return ask(`Edit ${name}`, content, actions, (fields) => {
    if (fields.remove) return removeMove(draft, i);
    const rules = reworded(draft.rules, fields).map((rule, n) =>
      `size${n}` in fields ? { ...rule, weight: size.weightOf(Number(fields[`size${n}`])) } : rule,
    );
    return reviseMove({ ...draft, rules }, i, { name: fields.name.trim(), gesture: fields.gesture.trim() || null });
  });
}

/** Resolves as `editMove` does. */
export function askForVerbs(draft) {
  const row = (rule, n) =>
    h("div", h("span", rule.winner), verbInput(rule, n, `${rule.winner} against ${rule.loser}`), h("span", rule.loser));
  const waiting = [...draft.rules.entries()].filter(([, rule]) => !rule.verb).slice(0, VERBS_AT_ONCE);
  const content = [
    h("p.quiet", `These rules are new or were reversed. One that you leave empty says “${PLAIN_VERB}”.`),
    h(
      "div.verbs",
      waiting.map(([n, rule]) => row(rule, n)),
    ),
  ];
  const accept = (fields) => ({ ...draft, rules: reworded(draft.rules, fields) });
  return ask("Add verbs", content, h("button.primary", "Save"), accept);
}

function reworded(rules, fields) {
  return rules.map((rule, n) =>
    `verb${n}` in fields ? { ...rule, verb: fields[`verb${n}`].trim() || PLAIN_VERB } : rule,
  );
}

/** A win is sized in the unit of its chart: by the winner's score, or by its weight. */
function sizeOfWin(unit) {
  const scored = isScore(unit);
  const shown = (weight) => (scored ? scoreOf(weight, unit) : weight);
  const range = {
    type: "number",
    min: shown(MIN_WEIGHT),
    max: scored ? unit : MAX_WEIGHT,
    step: "any",
    required: true,
  };
  const label = scored ? "Score" : "Weight";
  return {
    meaning: scored ? `the score out of ${unit}` : "the weight for a matchup chart",
    input: ({ loser, weight }, n) =>
      h("input", { name: `size${n}`, value: shown(weight), ...range, "aria-label": `${label} against ${loser}` }),
    weightOf: (size) => Number((scored ? 2 * size - unit : size).toFixed(6)),
  };
}
