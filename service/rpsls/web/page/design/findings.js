// The mistakes and doubts that the server finds, as a designer should read them.

import { h } from "../shell/dom.js";
import { finder } from "./draft.js";
import { brief } from "./figures.js";
import { shortList } from "./lists.js";
import { isScore, unitOf } from "./units.js";
import { winRateOf } from "./verdict.js";

// Where the other rule of a contradiction stands in the request, which a designer never sees.
const PLACE_IN_REQUEST = / \((rules|ties)\[\d+\]\)$/;

/** A mistake that the file had too is given as it was found there, with its line or cell. */
export function findingsOf(report, draft, inFile) {
  const identity = ({ code, moves }) => [code, ...moves.toSorted()].join("\n");
  const located = new Map(inFile.filter((each) => each.location).map((each) => [identity(each), each]));
  const placed = (finding) =>
    located.get(identity(finding)) ?? {
      ...finding,
      message: inUnit(finding, report, draft) ?? finding.message.replace(PLACE_IN_REQUEST, ""),
      location: null,
    };
  return report.findings.length > 0 && findingList("Findings", report.findings.map(placed));
}

/** Another message for an unbalanced move, if the chart does not hold the margins that the server speaks of. */
function inUnit({ code, moves: [name] }, report, draft) {
  if (code !== "unbalanced-move" || !name || !report.valid) return undefined;
  const [i, unit] = [finder(draft)(name), unitOf(draft)];
  if (isScore(unit)) return winRateOf(report.moves[i]);
  if (!draft.multipliers) return undefined;
  const total = (values) => brief(values.reduce((sum, value) => sum + value)) + unit;
  return `${name} deals ${total(draft.multipliers[i])} in all, and takes ${total(draft.multipliers.map((row) => row[i]))}`;
}

export function findingList(title, findings) {
  const item = ({ severity, message, location }) =>
    h(`li.${severity}`, h("span.unseen", `${severity}: `), location && h("span.quiet", `At ${location}: `), message);
  return h("div.findings", h("h3", title), shortList(findings, item));
}
