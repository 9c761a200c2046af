// The dialogs that edit a move, a cell or the verbs. Each resolves to the edited draft, or to undefined.

import { ask } from "../shell/dialog.js";
import { field, h } from "../shell/dom.js";
import { finder, PLAIN_VERB, rulesToWord } from "./draft.js";
import { axesOf, isMadeOfRules, kindOf, labelsOf } from "./kinds.js";
import { scaleOf } from "./units.js";

const ONE_LINE = String.raw`(?=.*\S)\P{Cc}+`;
const MIN_WEIGHT = 0.000001;
const VERBS_AT_ONCE = 50;

export const nameInput = (attributes) =>
  h("input", { name: "name", required: true, maxlength: 64, pattern: ONE_LINE, autocomplete: "off", ...attributes });

export const phraseInput = (attributes) => nameInput({ required: false, maxlength: 256, ...attributes });

const verbInput = ({ verb }, n, label) =>
  phraseInput({ name: `verb${n}`, value: verb, placeholder: PLAIN_VERB, "aria-label": label });

const figureInput = ({ min, max }, attributes) =>
  h("input", { type: "number", min, max, step: "any", required: true, ...attributes });

export function editMove(draft, i, side) {
  const { name, gesture } = axesOf(draft)[side].moves[i];
  const [kind, scale, find] = [kindOf(draft), scaleOf(draft), finder(draft)];
  const rules = rulesToWord(draft);
  const sizeInput = ({ loser, weight }, n) =>
    figureInput(scale, {
      name: `size${n}`,
      value: scale.shown(weight),
      min: scale.shown(MIN_WEIGHT),
      "aria-label": `${scale.name} against ${loser}`,
    });
  const winRow = (rule, n) =>
    h("div", verbInput(rule, n, `Verb against ${rule.loser}`), h("span", rule.loser), sizeInput(rule, n));
  const wins = isMadeOfRules(draft) ? rules.flatMap((rule, n) => (find(rule.winner) === i ? winRow(rule, n) : [])) : [];
  const content = [
    field("Name", nameInput({ value: name })),
    field("Gesture", phraseInput({ name: "gesture", value: gesture, placeholder: "How a player shows it, if at all" })),
    wins.length > 0 && h("fieldset.wins", h("legend", `Its wins: the verb, and the ${scale.name.toLowerCase()}`), wins),
  ];
  const actions = [
    h("button.primary", "Save"),
    h("button.danger", { name: "remove", value: "yes", formnovalidate: true }, "Remove move"),
  ];
  return ask(`Edit ${labelsOf(draft)[side][i]}`, content, actions, (fields) => {
    if (fields.remove) return kind.removeMove(draft, i, side);
    const resized = (rule, n) =>
      `size${n}` in fields ? { ...rule, weight: scale.meant(Number(fields[`size${n}`])) } : rule;
    const words = { name: fields.name.trim(), gesture: fields.gesture.trim() || null };
    return kind.reviseMove({ ...draft, rules: reworded(rules, fields).map(resized) }, i, words, side);
  });
}

export function askForFigure(draft, i, j, cell) {
  const [rows, columns] = labelsOf(draft);
  const scale = scaleOf(draft);
  const now = cell.multiplier ?? cell.margin;
  const value = now === undefined ? null : scale.shown(now);
  const input = figureInput(scale, { name: "figure", value, onfocus: () => input.select() });
  const content = [
    field(scale.name, input),
    scale.min < 0 && h("p.quiet.small", `What ${rows[i]} gains. A loss is below 0, and 0 is a tie.`),
  ];
  const accept = ({ figure }) => kindOf(draft).withFigure(draft, i, j, scale.meant(Number(figure)));
  return ask(`${rows[i]} against ${columns[j]}`, content, h("button.primary", "Save"), accept);
}

export function askForVerbs(draft) {
  const rules = rulesToWord(draft);
  const row = ([n, rule]) =>
    h("div", h("span", rule.winner), verbInput(rule, n, `${rule.winner} against ${rule.loser}`), h("span", rule.loser));
  const waiting = [...rules.entries()].filter(([, rule]) => !rule.verb).slice(0, VERBS_AT_ONCE);
  const content = [
    h("p.quiet", `A rule that you leave empty says “${PLAIN_VERB}” for now, and stays on this list.`),
    h("div.verbs", waiting.map(row)),
  ];
  const accept = (fields) => ({ ...draft, rules: reworded(rules, fields) });
  return ask("Add verbs", content, h("button.primary", "Save"), accept);
}

const reworded = (rules, fields) =>
  rules.map((rule, n) => (`verb${n}` in fields ? { ...rule, verb: fields[`verb${n}`].trim() || null } : rule));
