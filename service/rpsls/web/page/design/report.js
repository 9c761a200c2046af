// The server's report on a draft, in words and bars.

import { button, h } from "../shell/dom.js";
import { counted, listed } from "../shell/words.js";
import { isWeighted } from "./draft.js";

const FIRST_FEW = 4;
const LEADS = {
  reverse: "Reverse, so that",
  add: "Add:",
  remove: "Remove:",
  tie: "Even up, so that",
  reweight: "Reweight, so that",
};

/** `[tone, headline, reason]`. */
export function verdictOf({ valid, balanced, playable, findings, moves, imbalance }) {
  if (!valid) {
    const errors = findings.reduce((sum, { severity, count }) => sum + (severity === "error" ? count : 0), 0);
    return [
      "bad",
      "Not a game yet",
      `${counted(errors, "mistake")} to fix. Every pair of moves must be decided exactly once.`,
    ];
  }
  if (balanced) return ["good", "Balanced", "Every move wins as much as it loses, so nothing beats playing at random."];
  const dead = moves.filter((move) => move.probability === "0").map((move) => move.name);
  const unused = dead.length > FIRST_FEW ? counted(dead.length, "move") : listed(dead, "or");
  const use = dead.length ? `Optimal play never uses ${unused}.` : playable ? "Every move still has its use." : "";
  return ["warn", "Unbalanced", `The best move gains ${imbalance} a round against random play. ${use}`];
}

export function findingsOf({ findings }, { located }) {
  const items = findings.map(({ severity, message, location }) =>
    h(
      `li.${severity}`,
      h("span.unseen", `${severity}: `),
      message,
      located && location && h("span.quiet", ` (${location})`),
    ),
  );
  return items.length > 0 && h("div.findings", h("h3", "Findings"), shortened(items));
}

export function repairOf({ repair, rule_set }, apply) {
  if (repair.status === "skipped") return h("p.quiet", "The search for a repair ran out of time.");
  if (repair.status !== "found") return null;
  const size = counted(repair.changes.length, "change");
  const keepsTies = rule_set.ties.length > 0 && !isWeighted(rule_set);
  const title = repair.minimal ? `Smallest repair${keepsTies ? " that keeps the ties" : ""}` : "A repair";
  return h(
    "div.repair",
    h("h3", `${title}: ${size}`),
    shortened(repair.changes.map((change) => h("li", h("b", LEADS[change.op] ?? change.op), " ", worded(change)))),
    button("Apply the repair", () => apply(repair.rule_set), ".primary"),
  );
}

export function optimalPlayOf(report) {
  if (!report.valid) return h("p.quiet", "It can be worked out once the mistakes are fixed.");
  if (report.playable === null) return h("p.quiet", "Working it out took more time than the server allows.");
  const most = Math.max(...report.moves.map((move) => move.probability_approx));
  const rows = report.moves.map(({ name, probability, probability_approx: share }) =>
    h(
      "tr",
      h("th", { scope: "row" }, name),
      h("td.bar", { "--share": share / most, "aria-hidden": true }, h("div")),
      h("td", fraction(probability, share)),
    ),
  );
  return [
    h(
      "p.quiet",
      "How often to choose each move, so that no opponent can gain on you.",
      !report.unique_equilibrium && " Other mixes do as well.",
    ),
    h("div.scrolling", { tabindex: 0, role: "group", "aria-label": "Shares" }, h("table.shares", h("tbody", rows))),
    h(
      "dl.facts",
      [
        ["Draws at random", fraction(report.tie_probability)],
        ["Three-move cycles", report.fair_triples.toLocaleString("en")],
        [
          "Symmetries",
          report.symmetries?.length > 9 ? `${report.symmetries.length} digits` : (report.symmetries ?? "?"),
        ],
      ].map(([term, value]) => h("div", h("dt", term), h("dd", value))),
    ),
  ];
}

/** An exact share may run to hundreds of digits. */
function fraction(exact, approximate) {
  return exact.length > 9 && approximate
    ? h("span", { title: exact }, `≈ ${(100 * approximate).toPrecision(3)}%`)
    : exact;
}

function worded({ op, winner, loser, weight }) {
  const by = weight && (weight !== 1 || op === "reweight") ? ` by ${weight}` : "";
  return `${winner} ${weight ? "beats" : "ties with"} ${loser}${by}`;
}

function shortened(items) {
  if (items.length <= FIRST_FEW + 1) return h("ul", items);
  const rest = items.slice(FIRST_FEW);
  return [
    h("ul", items.slice(0, FIRST_FEW)),
    h("details", h("summary", `${rest.length.toLocaleString("en")} more`), h("ul", rest)),
  ];
}
