// What has changed since a design's file or preset was opened.

import { fill, h } from "../shell/dom.js";
import { call } from "../shell/service.js";
import { listed } from "../shell/words.js";
import { chartOf, draftOf, finder, namesOf, PLAIN_VERB, ruleSetOf } from "./draft.js";
import { cellSentence, percent, unitOf } from "./figures.js";
import { disclosure, rankingTable, rowHead, shortList } from "./lists.js";

export function changesCard(origin) {
  const opened = draftOf(origin.ruleSet);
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
  const [findOld, findNew] = [finder(opened), finder(draft)];
  const added = namesOf(draft).filter((name) => findOld(name) === undefined);
  const removed = namesOf(opened).filter((name) => findNew(name) === undefined);
  const moves = [added.length && `Added ${listed(added)}`, removed.length && `Removed ${listed(removed)}`];
  return [...moves.filter(Boolean).map((text) => [text]), ...pairChanges(opened, draft), ...verbChanges(opened, draft)];
}

function pairChanges(opened, draft) {
  const names = namesOf(draft);
  const oldPlaces = names.map(finder(opened));
  const oldChart = chartOf(opened);
  const [unit, oldUnit] = [unitOf(draft), unitOf({ ...opened, outOf: draft.outOf })];
  const changed = chartOf(draft).flatMap((row, i) =>
    row.flatMap((now, j) => {
      const before = oldChart[oldPlaces[i]]?.[oldPlaces[j]];
      const isWinnersSide = now.margin ? now.margin > 0 : i < j;
      if (!before || !isWinnersSide || (before.state === now.state && before.margin === now.margin)) return [];
      return { pair: [names[i], names[j]], now, before, size: Math.abs((now.margin ?? 0) - (before.margin ?? 0)) };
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
  const element = h("div", h("p.quiet", "Working it out…"));
  const written = (share) => (share === null ? "–" : percent(share));
  const row = ({ name, before, after }) => h("tr", rowHead(name), h("td", written(before)), h("td", written(after)));
  const table = ({ differences: { shares } }) =>
    shares.length ? rankingTable(["Move", "Share before", "Share now"], shares.map(row)) : h("p", "No share changes.");
  const why = ({ code, message }) =>
    h(
      "p.quiet",
      code === "invalid-rule-set" ? "Only games without mistakes have an optimal play to compare." : message,
    );
  call("POST", "v1/compare", { first: { rule_set: ruleSetOf(opened) }, second: { rule_set: ruleSetOf(draft) } })
    .then(table, why)
    .then((content) => fill(element, content));
  return element;
}
