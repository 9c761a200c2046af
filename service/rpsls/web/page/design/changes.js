// What has changed since a design's file or preset was opened.

import { fill, h } from "../shell/dom.js";
import { call } from "../shell/service.js";
import { listed } from "../shell/words.js";
import { draftOf, finder, namesOf, PLAIN_VERB, ruleSetOf } from "./draft.js";
import { percent } from "./figures.js";
import { axesOf, canBeSent, cellsOf, isMadeOfRules, labelOf, labelsOf } from "./kinds.js";
import { disclosure, rankingTable, rowHead, shortList } from "./lists.js";
import { cellSentence, unitOf } from "./units.js";

const NO_OPTIMAL_PLAY = "Only games without mistakes have an optimal play to compare.";

export function changesCard(origin) {
  const opened = draftOf(origin.ruleSet, origin.multipliers);
  const title = `Changes since ${origin.reading ? "the file was opened" : "it was opened"}`;
  const element = h("section.card.changes", { "aria-label": title, hidden: true });

  function show(draft) {
    const changes = changesBetween(opened, draft);
    const item = ([now, before]) => h("li", now, before && h("span.quiet", ` (was: ${before})`));
    element.hidden = !changes.length;
    fill(
      element,
      h("h2", title),
      h(
        "div",
        shortList(changes, item),
        disclosure("What that does to optimal play", () => shareChanges(opened, draft)),
      ),
    );
  }

  return { element, show };
}

/** Each change as `[now, before]`, the largest first. The server compares only finished games, so this is done here. */
function changesBetween(opened, draft) {
  const [added, removed] = [movesOnlyIn(draft, opened), movesOnlyIn(opened, draft)];
  const moves = [added.length && `Added ${listed(added)}`, removed.length && `Removed ${listed(removed)}`];
  return [...moves.filter(Boolean).map((text) => [text]), ...cellChanges(opened, draft), ...verbChanges(opened, draft)];
}

/** For the rows and for the columns, where each of the draft's moves is in the other. */
const placesIn = (other, draft) => axesOf(draft).map((axis, side) => namesOf(axis).map(finder(axesOf(other)[side])));

function movesOnlyIn(draft, other) {
  const places = placesIn(other, draft);
  return [
    ...new Set(labelsOf(draft).flatMap((labels, side) => labels.filter((_, i) => places[side][i] === undefined))),
  ];
}

function cellChanges(opened, draft) {
  const [rows, columns] = labelsOf(draft);
  const [oldRows, oldColumns] = placesIn(opened, draft);
  const oldCells = cellsOf(opened);
  const [unit, oldUnit] = [unitOf(draft), unitOf({ ...opened, out_of: draft.out_of })];
  const figureOf = (cell) => cell.multiplier ?? cell.margin;
  const changed = cellsOf(draft).flatMap((row, i) =>
    row.flatMap((now, j) => {
      const before = oldCells[oldRows[i]]?.[oldColumns[j]];
      // A rule fills two cells, and is told from the winner's.
      const isTold = !isMadeOfRules(draft) || (now.margin ? now.margin > 0 : i < j);
      if (!before || !isTold || figureOf(before) === figureOf(now)) return [];
      return {
        pair: [rows[i], columns[j]],
        now,
        before,
        size: Math.abs((figureOf(now) ?? 0) - (figureOf(before) ?? 0)),
      };
    }),
  );
  return changed
    .sort((a, b) => b.size - a.size)
    .map(({ pair, now, before }) => [cellSentence(...pair, now, unit), cellSentence(...pair, before, oldUnit)]);
}

function verbChanges(opened, draft) {
  const oldVerbs = new Map(opened.rules.map(({ winner, loser, verb }) => [`${winner}\n${loser}`, verb]));
  return draft.rules.flatMap(({ winner, loser, verb }) => {
    const [now, before] = [verb ?? PLAIN_VERB, oldVerbs.get(`${winner}\n${loser}`)];
    return before && before !== now ? [[`${winner} ${now} ${loser}`, before]] : [];
  });
}

function shareChanges(opened, draft) {
  if (![opened, draft].every(canBeSent)) return h("p.quiet", NO_OPTIMAL_PLAY);
  const element = h("div", h("p.quiet", "Working it out…"));
  const written = (share) => (share === null ? "–" : percent(share));
  const row = (move) => h("tr", rowHead(labelOf(move)), h("td", written(move.before)), h("td", written(move.after)));
  const table = ({ differences: { shares } }) =>
    shares.length ? rankingTable(["Move", "Share before", "Share now"], shares.map(row)) : h("p", "No share changes.");
  const why = ({ code, message }) => h("p.quiet", code === "invalid-rule-set" ? NO_OPTIMAL_PLAY : message);
  call("POST", "v1/compare", { first: { rule_set: ruleSetOf(opened) }, second: { rule_set: ruleSetOf(draft) } })
    .then(table, why)
    .then((content) => fill(element, content));
  return element;
}
