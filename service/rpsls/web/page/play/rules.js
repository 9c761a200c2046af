// A game's rules, for reading.

import { h } from "../shell/dom.js";
import { listed } from "../shell/words.js";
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
  for (const { winner, verb, loser } of rules) add(winner, verb, loser);
  for (const [first, second] of ties) {
    add(first, "ties with", second);
    add(second, "ties with", first);
  }
  const phrase = (verbs) => Array.from(verbs, ([verb, others]) => `${verb} ${listed(order(others))}`).join(", ");
  return new Map(Array.from(deeds, ([name, verbs]) => [name, phrase(verbs) || "beats nothing"]));
}

export function rulesCard(id, ruleSet) {
  const lines = Array.from(winsOf(ruleSet), ([name, wins]) => h("li", h("b", name), " ", wins));
  const src = `v1/rule-sets/${id}/export?format=svg&plain=true`;
  const picture = h("img.picture", { loading: "lazy", src, alt: "The same rules as a chart" });
  return h(
    "section.card.rules",
    h("h2", "Rules"),
    h("ul.scrolling", { tabindex: 0, "aria-label": "Who beats whom" }, lines),
    h("details", h("summary", "Chart"), h("a", { href: src, target: "_blank" }, picture)),
    ruleSet.credit && h("p.quiet.small", `Game by ${ruleSet.credit}`),
  );
}
