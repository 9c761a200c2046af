// The smallest change that would balance a draft.

import { button, h } from "../shell/dom.js";
import { counted, listed } from "../shell/words.js";
import { isWeighted } from "./draft.js";
import { brief } from "./figures.js";
import { shortList } from "./lists.js";
import { unlocked, withRules } from "./one-chart.js";
import { isScore, multiplierText, outcome, scoreline, unitOf } from "./units.js";

const LEADS = {
  reverse: "Reverse, so that",
  add: "Add:",
  remove: "Remove:",
  tie: "Even up, so that",
  reweight: "Reweight, so that",
};
// The server names the limits that are to blame by their fields.
const BLAME = /\. The limits? in the way (?:is|are) /;
const LIMITS = {
  keep: "the locked pairs",
  reversals: "the ban on reversals",
  max_change: "the limit on each change",
  max_margin: "the cap on each pair",
  win_rate: "the band of win rates",
};

/** `mend` takes a function from the draft to the mended one. */
export function repairOf(repair, draft, mend) {
  const { status, reason, rule_set: repaired, multipliers } = repair;
  if (status === "skipped") return h("p.quiet", "The search for a repair ran out of time.");
  if (status === "impossible") return refusal(reason, draft, mend);
  const advice = reason && h("p", `${reason}.`);
  if (status === "not-needed") return advice;
  const apply = () => mend((draft) => ({ ...withRules(draft, repaired), multipliers }));
  const steps = repair.handicaps.length ? handicapList(repair, unitOf(draft)) : changeList(repair, draft);
  return h("div.repair", steps, advice, button("Apply the repair", apply, ".primary"));
}

function changeList({ changes, cells, minimal }, draft) {
  const unit = unitOf(draft);
  const locked = draft.locks.length > 0 && counted(draft.locks.length, "locked pair");
  const kept = locked || (draft.ties.length > 0 && !isWeighted(draft) && unit === "letters" && "the ties");
  const title = `${minimal ? "Smallest repair" : "A repair"}${kept ? ` that keeps ${kept}` : ""}`;
  const rule = ({ op, winner, loser, weight }) => h("li", h("b", LEADS[op]), " ", outcome(winner, loser, weight, unit));
  const cell = ({ attacker, defender, before, after }) =>
    h(
      "li",
      `${attacker} attacks ${defender} for `,
      h("b", multiplierText(after, unit)),
      `, not ${multiplierText(before, unit)}`,
    );
  const [items, item] = draft.multipliers ? [cells, cell] : [changes, rule];
  return [h("h3", `${title}: ${counted(items.length, "change")}`), shortList(items, item)];
}

function handicapList({ handicaps }, unit) {
  const given = handicaps.filter(({ change }) => change).sort((a, b) => Math.abs(b.change) - Math.abs(a.change));
  // In a chart of scores, a handicap is added to log-odds.
  const effect = (change) =>
    isScore(unit)
      ? `, so that an even pair would go ${scoreline(unit * Math.tanh(change / 2), unit)}`
      : ` by ${brief(Math.abs(change))}`;
  const item = ({ name, change }) => h("li", h("b", change > 0 ? "Buff" : "Nerf"), ` ${name}${effect(change)}`);
  return [h("h3", `A buff or nerf for ${counted(given.length, "move")}`), shortList(given, item)];
}

function refusal(reason, draft, mend) {
  const [cause, blame = ""] = reason.split(BLAME);
  const blamed = Object.keys(LIMITS).filter((name) => blame.includes(name));
  return h(
    "div.repair",
    h("h3", "No repair is possible"),
    h("p", `${inUnit(cause, unitOf(draft))}.`),
    blamed.length > 0 && h("p", `In the way: ${listed(blamed.map((name) => LIMITS[name]))}.`),
    blamed.includes("keep") && button("Unlock every pair", () => mend(unlocked)),
  );
}

/** The server gives its figures as margins, which a chart of scores does not show. */
function inUnit(cause, unit) {
  if (!isScore(unit)) return cause;
  return cause
    .replace(/: within these limits .*/, " within these limits")
    .replace(/(?<=brought down to )[\d.]+/, (margin) => scoreline(Number(margin), unit));
}
