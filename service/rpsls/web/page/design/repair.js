// The smallest change that would balance a draft, and the limits that its designer sets on it.

import { button, field, h } from "../shell/dom.js";
import { counted } from "../shell/words.js";
import { isWeighted, unlocked, withRules } from "./draft.js";
import { isScore, outcome, unitOf } from "./figures.js";
import { shortList } from "./lists.js";

const LEADS = {
  reverse: "Reverse, so that",
  add: "Add:",
  remove: "Remove:",
  tie: "Even up, so that",
  reweight: "Reweight, so that",
};

/** `mend` takes a function from the draft to the mended one. */
export function repairOf({ status, changes, minimal, reason, rule_set: repaired }, draft, mend) {
  if (status === "skipped") return h("p.quiet", "The search for a repair ran out of time.");
  if (status === "not-needed") return null;
  const locked = draft.locks.length > 0 && counted(draft.locks.length, "locked pair");
  if (status === "impossible") {
    const unlock = locked && button("Unlock every pair", () => mend(unlocked));
    return h("div.repair", h("h3", "No repair is possible"), h("p", reason), unlock);
  }
  const kept = locked || (draft.ties.length > 0 && !isWeighted(draft) && "the ties");
  const title = `${minimal ? "Smallest repair" : "A repair"}${kept ? ` that keeps ${kept}` : ""}`;
  const unit = unitOf(draft);
  const item = ({ op, winner, loser, weight }) => h("li", h("b", LEADS[op]), " ", outcome(winner, loser, weight, unit));
  return h(
    "div.repair",
    h("h3", `${title}: ${counted(changes.length, "change")}`),
    shortList(changes, item),
    button("Apply the repair", () => mend((draft) => withRules(draft, repaired)), ".primary"),
  );
}

export function limitsForm({ current, change }) {
  const noReversals = h("input", { type: "checkbox", onchange: save });
  const most = h("input", { type: "number", min: 0.000001, max: 1000, step: "any", placeholder: "Any", oninput: save });
  const mostField = field("The most by which one cell may change", most);
  const element = h(
    "details.limits",
    { hidden: true },
    h("summary", "Limits on the repair"),
    h("label.tick", noReversals, "No winner becomes the loser"),
    mostField,
  );
  // The server limits margins, and a margin moves twice as far as either score.
  const marginPerPoint = (draft) => (isScore(unitOf(draft)) ? 2 : 1);

  function save() {
    if (!most.validity.valid) return;
    const max_change = most.valueAsNumber * marginPerPoint(current()) || undefined;
    change({ ...current(), limits: { reversals: !noReversals.checked, max_change } }, "limits");
  }

  function show(draft, isNeeded) {
    const { reversals = true, max_change } = draft.limits;
    noReversals.checked = !reversals;
    if (document.activeElement !== most) most.value = max_change / marginPerPoint(draft) || "";
    mostField.hidden = !isWeighted(draft) && !max_change;
    element.hidden = !isNeeded;
    element.open ||= !reversals || Boolean(max_change);
  }

  return { element, show };
}
