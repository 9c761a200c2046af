// Who meets whom: one pairing as a card, and the stages of a league one at a time.

import { fill, h, refill, select } from "../shell/dom.js";
import { nameTag } from "./labels.js";
import { LEFT } from "./wording.js";

const FORFEITS = { walkover: "Did not come", expired: "Did not come", resigned: "Resigned", timeout: "Out of time" };

/** `players` are in the order to show them, and `through` is the one to stress. Either may be unknown as yet. */
export function pairingCard(pairing, { tournament, labels, me }, players, through) {
  const { a, result, score, total, match_ids = [] } = pairing ?? {};
  function line(player) {
    if (!player) return h("span.entrant");
    const [seat, label] = [player === a ? "a" : "b", labels.get(player)];
    const forfeit = result?.outcome !== seat && FORFEITS[result?.reason];
    // Leaving never ends a match on time, so one who ran out of it left afterwards.
    const showsLeaving = forfeit ? result.reason !== "timeout" : tournament.format === "knockout";
    const mark = label.left && showsLeaving ? LEFT[label.left] : forfeit;
    return h(
      "span.entrant",
      { "data-through": player === through, "data-me": player === me },
      nameTag(label),
      mark && h("span.mark", mark),
      match_ids.length > 0 && score && h("b", String((total ?? score)[seat])),
      player === through && h("span.unseen", " (won)"),
    );
  }
  const live = pairing && !result && tournament.status === "running";
  const note = live ? "Playing" : pairing && noteOf(pairing);
  const parts = [players.map(line), note && h(live ? "span.note.live" : "span.note", note)];
  // A tournament that is stopped may never have made the match that it names last.
  const opens = match_ids.length > 0 && (live || result);
  return opens ? h("a.pairing", { href: `#match=${match_ids.at(-1)}` }, parts) : h("div.pairing", parts);
}

function noteOf({ b, result }) {
  if (!b) return "Bye";
  return !result || result.outcome === "void" ? "No result" : result.outcome === "draw" && "Draw";
}

/** It shows the latest stage, and moves on with the tournament unless the reader has picked an earlier one. */
export function stages() {
  const [picker, list] = [h("div"), h("ul.pairings")];
  const element = h("section.card", h("div.titled", h("h2", "Matches"), picker), list);
  let [reading, count, shown] = [null, 0, 0];

  function pick({ target }) {
    shown = Number(target.value);
    show(reading);
  }

  function show(latest) {
    reading = latest;
    const { stages } = reading.tournament;
    element.hidden = !stages.length;
    if (stages.length !== count) {
      [shown, count] = [shown === count ? stages.length : shown, stages.length];
      const choices = stages.map(({ number }) => [number, `Stage ${number}`]);
      fill(picker, select({ "aria-label": "Stage", onchange: pick }, choices, shown));
    }
    const card = (each) => h("li", pairingCard(each, reading, [each.a, each.b], each.b && each[each.result?.outcome]));
    refill(list, stages[shown - 1]?.pairings.map(card));
  }

  return { element, show };
}
