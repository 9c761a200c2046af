// The controls under the grid. `editor` is `{current, change}`.

import { confirm } from "../shell/dialog.js";
import { button, field, fill, form, h, select, set } from "../shell/dom.js";
import { tab } from "../shell/memory.js";
import { complain } from "../shell/notices.js";
import { call } from "../shell/service.js";
import { counted } from "../shell/words.js";
import { askForVerbs, nameInput } from "./dialogs.js";
import { isWorded, namesOf, PLAIN_VERB, rulesToWord } from "./draft.js";
import { cellsOf, isMadeOfRules, kindOf } from "./kinds.js";
import { allLocked, lightest, pairsWhere, unlocked, withRules } from "./one-chart.js";
import { withSide } from "./two-sides.js";
import { isScore, unitOf } from "./units.js";

const TYPED_MOVE = "design-new-move";
const USUAL_TOTALS = [10, 100];

export function moveAdder({ current, change }, label, side) {
  const key = TYPED_MOVE + (side ?? "");
  const oninput = () => tab.put(key, input.value);
  const input = nameInput({ placeholder: "New move", "aria-label": label, value: tab.get(key), oninput });
  function add({ name }) {
    change(kindOf(current()).addMove(current(), name.trim(), side));
    input.value = "";
    tab.drop(key);
  }
  return set(form(add, input, h("button", "Add")), { class: "joined" });
}

/** One side's name, and the way to give it a move. */
export function sideBar(editor, side) {
  const { current, change } = editor;
  const axis = ["rows", "columns"][side];
  const rename = () => name.validity.valid && change(withSide(current(), side, { name: name.value.trim() }), axis);
  const name = nameInput({ oninput: rename, onblur: () => show(current()) });
  function show({ sides }) {
    if (name.value.trim() !== sides[side].name) name.value = sides[side].name;
  }
  const adder = moveAdder(editor, `New move for the ${axis}`, side);
  return { element: h("div.side-bar", field(`Who plays the ${axis}`, name), adder), show };
}

/** Buttons that rewrite every rule at once. */
export function rewrites({ current, change }) {
  async function construct(kind, more) {
    const draft = current();
    const moves = namesOf(draft);
    if (moves.length < 3 || moves.length % 2 === 0)
      throw new Error("That needs an odd number of moves, three or more.");
    const { rules, ties } = (await call("POST", `v1/design/${kind}`, { moves, ...more })).rule_set;
    if (current() !== draft) throw new Error("The game was edited meanwhile, so its rules were left as they are.");
    const weight = lightest(draft);
    await rewrite(withRules(draft, { rules: rules.map((rule) => ({ ...rule, weight })), ties }));
  }

  async function rewrite(draft) {
    const before = cellsOf(current());
    const broken = pairsWhere(draft, ({ locked, margin }, i, j) => locked && margin !== before[i][j].margin).length;
    const warning = `This would change ${counted(broken, "locked pair")}.`;
    if (!broken || (await confirm("Change locked pairs?", warning, "Change them"))) change(draft);
  }

  return [
    isMadeOfRules(current()) && [
      button("Make it a circle", () => construct("cyclic")),
      button("Shuffle", () => construct("random", { seed: Math.floor(Math.random() * 2 ** 32) })),
    ],
    button("Swap winners and losers", () => rewrite(kindOf(current()).reversed(current()))),
  ];
}

export function lockBar({ current, change }) {
  const mode = h("input", { type: "checkbox" });
  const count = h("span.quiet.small");
  const all = button("", () => change(current().locks.length ? unlocked(current()) : allLocked(current())));
  function show({ locks }) {
    fill(all, locks.length ? "Unlock all" : "Lock all");
    fill(
      count,
      `A repair leaves locked pairs alone. ${locks.length ? `${counted(locks.length, "pair")} locked.` : ""}`,
    );
  }
  const element = h("div.locks", h("label.tick", mode, "Click cells to lock"), all, count);
  return { element, show, isLocking: () => mode.checked };
}

/** The margins stay as they are, so a win by 2 is 6–4 out of 10 and 51–49 out of 100. */
export function unitPicker({ current, change }) {
  const totals = [...new Set([current().out_of ?? [], USUAL_TOTALS].flat())];
  const choices = [["", "Wins and their margins"], ...totals.map((total) => [total, `Scores out of ${total}`])];
  const picker = select({ onchange }, choices);

  function onchange() {
    const total = Number(picker.value) || null;
    const isTooWide = ({ margin }) => total && Math.abs(margin) > total;
    if (!cellsOf(current()).flat().some(isTooWide)) return change({ ...current(), out_of: total });
    complain(new Error(`A pair is won by more than ${total}, which no two scores out of ${total} can show.`));
    show(current());
  }

  function show(draft) {
    picker.value = draft.out_of ?? "";
  }

  return { element: field("The cells hold", picker), show };
}

export function verbReminder({ current, change }) {
  const count = h("p");
  async function add() {
    const worded = await askForVerbs(current());
    if (worded) change(worded);
  }
  const element = h("div.verb-reminder", count, button("Add verbs", add));
  function show(draft) {
    const waiting = rulesToWord(draft).filter((rule) => !rule.verb).length;
    const need = `${counted(waiting, "rule")} still ${waiting === 1 ? "needs" : "need"} a verb.`;
    fill(count, isWorded(draft) ? need : `Every rule says “${PLAIN_VERB}”. Each can have its own verb.`);
    // A chart of scores seldom has verbs, and its moves' dialogs take them.
    element.hidden = !waiting || (isScore(unitOf(draft)) && !isWorded(draft));
  }
  return { element, show };
}
