// A game's rules, for reading.

import { h } from "../shell/dom.js";
import { figure, listed } from "../shell/words.js";
import { gainsOf, isWeighted, legendOf, sideOf } from "./payoffs.js";
import { fitsRing } from "./ring.js";

/** For each move's name, what it does: `crushes Scissors and Lizard`. */
export function winsOf(ruleSet) {
  const { rules, ties } = ruleSet;
  // A short list is read in the designer's order, and a long one is searched.
  const order = (names) => (fitsRing(ruleSet) ? names : names.toSorted((a, b) => a.localeCompare(b)));
  const deeds = new Map(order(ruleSet.moves.map(({ name }) => name)).map((name) => [name, new Map()]));
  function add(name, verb, other) {
    const others = deeds.get(name).get(verb) ?? [];
    others.push(other);
    deeds.get(name).set(verb, others);
  }
  const weighted = isWeighted(ruleSet);
  for (const { winner, verb, loser, weight } of rules)
    add(winner, verb, weighted ? `${loser} for ${figure(weight)}` : loser);
  for (const [first, second] of ties) {
    add(first, "ties with", second);
    add(second, "ties with", first);
  }
  const phrase = (verbs) => Array.from(verbs, ([verb, others]) => `${verb} ${listed(order(others))}`).join(", ");
  return new Map(Array.from(deeds, ([name, verbs]) => [name, phrase(verbs) || "beats nothing"]));
}

export function rulesCard(id, ruleSet) {
  const first = ruleSet.sides && sideOf(ruleSet, ruleSet.sides[0].name);
  const lines = Array.from(first ? gainsOf(first) : winsOf(ruleSet), ([name, wins]) =>
    h("li", h("b", first && `${first.name}'s `, name), " ", wins),
  );
  const src = `v1/rule-sets/${id}/export?format=svg&plain=true`;
  const picture = h("img.picture", { loading: "lazy", src, alt: "The same rules as a chart" });
  return h(
    "section.card.rules",
    h("h2", "Rules"),
    h("ul.scrolling", { tabindex: 0, "aria-label": "Who beats whom" }, lines),
    first && h("p.quiet.small", legendOf(first)),
    h("details", h("summary", "Chart"), h("a", { href: src, target: "_blank" }, picture)),
    ruleSet.credit && h("p.quiet.small", `Game by ${ruleSet.credit}`),
  );
}
