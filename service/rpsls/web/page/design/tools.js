// The controls under the grid. `editor` is `{current, change}`.

import { confirm } from "../shell/dialog.js";
import { button, fill, form, h, set } from "../shell/dom.js";
import { tab } from "../shell/memory.js";
import { call } from "../shell/service.js";
import { counted } from "../shell/words.js";
import { addMove, allLocked, chartOf, lightest, namesOf, pairsWhere, reversed, unlocked, withRules } from "./draft.js";
import { askForVerbs, nameInput } from "./move.js";

const TYPED_MOVE = "design-new-move";

export function moveAdder({ current, change }) {
  const oninput = () => tab.put(TYPED_MOVE, input.value);
  const input = nameInput({ placeholder: "New move", "aria-label": "New move", value: tab.get(TYPED_MOVE), oninput });
  function add({ name }) {
    change(addMove(current(), name.trim()));
    input.value = "";
    tab.drop(TYPED_MOVE);
  }
  return set(form(add, input, h("button", "Add")), { class: "joined" });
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
    const before = chartOf(current());
    const broken = pairsWhere(draft, ({ locked, margin }, i, j) => locked && margin !== before[i][j].margin).length;
    const warning = `This would change ${counted(broken, "locked pair")}.`;
    if (!broken || (await confirm("Change locked pairs?", warning, "Change them"))) change(draft);
  }

  return [
    button("Make it a circle", () => construct("cyclic")),
    button("Shuffle", () => construct("random", { seed: Math.floor(Math.random() * 2 ** 32) })),
    button("Swap winners and losers", () => rewrite(reversed(current()))),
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

export function verbReminder({ current, change }) {
  const count = h("p");
  async function add() {
    const worded = await askForVerbs(current());
    if (worded) change(worded);
  }
  const element = h("div.verb-reminder", count, button("Add verbs", add));
  function show({ rules }) {
    const waiting = rules.filter((rule) => !rule.verb).length;
    fill(count, `${counted(waiting, "new or reversed rule")} ${waiting === 1 ? "needs" : "need"} a verb.`);
    element.hidden = !waiting;
  }
  return { element, show };
}
