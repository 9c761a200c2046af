// A match on the screen, for a player or a spectator.

import { fill, h, set } from "../shell/dom.js";
import { announce } from "../shell/notices.js";
import { BASE } from "../shell/service.js";
import { linkField } from "../shell/sharing.js";
import { titleOf } from "../shell/words.js";
import { board } from "./board.js";
import { rounds } from "./rounds.js";
import { rulesCard } from "./rules.js";
import { scoreboard } from "./scoreboard.js";
import { promptOf, termsOf } from "./story.js";

/** `show` takes the match, the move that was chosen this round, and a control for above the moves and one for below. */
export function table(first, ruleSet, { side, choose, signal }) {
  const score = scoreboard(side, signal);
  const played = rounds(first.id, side);
  const moves = board(ruleSet, choose);
  const [headline, detail] = [h("h2", { tabindex: -1 }), h("p.quiet")];
  const offer = h("div.offer");
  const stage = h("section.card.stage", h("div.prompt", headline, detail), offer, moves.element);
  const footer = h("div.actions");
  const element = h(
    "div.table",
    h("header", h("h1", titleOf(ruleSet)), h("p.quiet", termsOf(first), !side && " · Watching")),
    score.element,
    played.latest,
    stage,
    h(
      "aside",
      played.log,
      rulesCard(first.rule_set_id, ruleSet),
      h("section.card", linkField("Link for spectators", `${BASE}#match=${first.id}`), footer),
    ),
  );

  function show(match, { move = null, above = null, below = null } = {}) {
    score.show(match);
    played.show(match);
    moves.show({ open: Boolean(choose) && match.status === "committing" && !move, chosen: move });
    const [title, more] = promptOf(match, side, move);
    if (title !== headline.textContent) announce(`${title}. ${more}`);
    [headline.textContent, detail.textContent] = [title, more];
    document.title = `${title} · rpsls`;
    set(element, { "data-status": match.status, "data-won": match.result?.outcome === side });
    const focused = element.contains(document.activeElement) && document.activeElement;
    place(offer, above);
    place(footer, below);
    if (focused && !focused.checkVisibility()) headline.focus({ preventScroll: true });
  }

  /** Puts a notice in the place of the moves, once this tab can go no further. */
  function halt(title, reason, action) {
    document.title = `${title} · rpsls`;
    fill(footer);
    set(element, { "data-status": "halted" });
    fill(stage, h("div.prompt", { role: "alert" }, h("h2", title), h("p", reason)), h("div.offer", action));
  }

  return { element, show, halt };
}

// An element that is put in again loses the focus.
function place(holder, child) {
  if (holder.firstChild !== child) fill(holder, child);
}
