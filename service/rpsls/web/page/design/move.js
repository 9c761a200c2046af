// The dialog for one move: its name, and the verb and weight of each of its wins.

import { ask } from "../shell/dialog.js";
import { field, h } from "../shell/dom.js";
import { finder, removeMove, renameMove } from "./draft.js";

const MIN_MOVES = 2;
const ONE_LINE = String.raw`(?=.*\S)\P{Cc}+`;

export const nameInput = (attributes) =>
  h("input", { name: "name", required: true, maxlength: 64, pattern: ONE_LINE, autocomplete: "off", ...attributes });

/** Resolves to the edited draft, or to undefined. */
export function editMove(draft, i) {
  const { name } = draft.moves[i];
  const find = finder(draft);
  const wins = draft.rules.flatMap((rule, n) => (find(rule.winner) === i ? winRow(rule, n) : []));
  const content = [
    field("Name", nameInput({ value: name })),
    wins.length > 0 && h("fieldset.wins", h("legend", "Its wins: the verb, and the weight for a matchup chart"), wins),
  ];
  const actions = [
    h("button.primary", "Save"),
    draft.moves.length > MIN_MOVES &&
      h("button.danger", { name: "remove", value: "yes", formnovalidate: true }, "Remove move"),
  ];
  return ask(`Edit ${name}`, content, actions, (fields) => {
    if (fields.remove) return removeMove(draft, i);
    const rules = draft.rules.map((rule, n) =>
      `verb${n}` in fields
        ? { ...rule, verb: fields[`verb${n}`].trim() || "beats", weight: Number(fields[`weight${n}`]) }
        : rule,
    );
    return renameMove({ ...draft, rules }, i, fields.name.trim());
  });
}

function winRow({ loser, verb, weight }, n) {
  const range = { type: "number", min: 0.000001, max: 1000, step: "any", required: true };
  return h(
    "div",
    h("input", { name: `verb${n}`, value: verb, maxlength: 256, "aria-label": `Verb against ${loser}` }),
    h("span", loser),
    h("input", { name: `weight${n}`, value: weight, ...range, "aria-label": `Weight against ${loser}` }),
  );
}
