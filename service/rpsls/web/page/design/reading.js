// How a design's file was read. It stays as it is while the design is edited, since the grid is below it.

import { button, h, set } from "../shell/dom.js";
import { findingList } from "./findings.js";
import { axesOf } from "./kinds.js";
import { offeredQuestions, optionNamed } from "./options.js";

// The report finds these again after each edit. The rest can only be found in the file.
const ABOUT_THE_RULES = new Set([
  "too-few-moves",
  "unknown-move",
  "self-win",
  "contradiction",
  "missing-pair",
  "unbalanced-move",
  "even-move-count",
  "dominated-move",
  "dead-move",
  "idle-move",
]);
// Games that were played leave gaps and go either way, so as rules they have these mistakes.
const SIGNS_OF_A_LOG = new Set(["missing-pair", "contradiction", "unknown-move"]);
const AS_A_LOG = { option: "scale", value: "record", label: "These are games that were played" };

/** `reread(question)` is called to change an answer or an assumption. */
export function readingCard({ file, reading, ruleSet }, reread) {
  const { readAs, assumed, options, choices, estimate, findings, skipped } = reading;
  // With two sides a contradicted pair opens as an undecided one, so only the file has the contradiction.
  const aboutTheFile = findings.filter(
    ({ code }) => !ABOUT_THE_RULES.has(code) || (ruleSet.sides && code === "contradiction"),
  );

  function row(lead, text, question) {
    const change = button("Change", () => reread({ choices, ...question }));
    set(change, { "aria-label": `Change: ${optionNamed(question.option).title}` });
    return h("li", h("p", h("b", lead), " ", text), change);
  }
  const assumption = (question) => row("Assumed:", question.message, question);
  function answer([option, value]) {
    const { title, said } = optionNamed(option);
    return row(title, said(value), { option, value });
  }
  const rows = [...assumed.map(assumption), ...Object.entries(options).map(answer)];
  const isSettled = (option) => option in options || assumed.some((question) => question.option === option);
  if (!ruleSet.sides && estimate?.moves.some(({ games }) => games < estimate.min_games) && !isSettled("min_games")) {
    const message = `A move with fewer than ${estimate.min_games} games gets no share of optimal play.`;
    rows.push(assumption({ option: "min_games", value: estimate.min_games, message }));
  }

  // A chart's columns are its moves, and have no roles to pick.
  const isChart = axesOf(ruleSet)[1].moves.some(({ name }) => choices.columns?.includes(name));
  const mayBeALog = !estimate && findings.some(({ code }) => SIGNS_OF_A_LOG.has(code));
  const offers = [...(mayBeALog ? [AS_A_LOG] : []), ...offeredQuestions(choices)].filter(
    ({ option }) => !isSettled(option) && !(isChart && option === "columns"),
  );

  return h(
    "details.card.reading",
    { open: true },
    h("summary", `How ${file.name || "the text"} was read`),
    rows.length > 0 && h("ul.assumptions", rows),
    h("p", readAs),
    skipped.includes("estimate") && h("p", "Estimating the win rates took more time than the server allows."),
    aboutTheFile.length > 0 && findingList("In the file", aboutTheFile),
    offers.length > 0 &&
      h(
        "div.actions",
        offers.map((question) => button(question.label, () => reread(question))),
      ),
  );
}
