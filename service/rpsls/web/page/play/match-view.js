// A match on the screen, for a player or a spectator.

import { BASE } from "../shell/address.js";
import { fill, h, place, set } from "../shell/dom.js";
import { announce } from "../shell/notices.js";
import { linkField } from "../shell/sharing.js";
import { setTitle } from "../shell/title.js";
import { titleOf } from "../shell/words.js";
import { wayBack } from "../tournament/addresses.js";
import { board } from "./board.js";
import { rounds } from "./rounds.js";
import { rulesCard } from "./rules.js";
import { scoreboard } from "./scoreboard.js";
import { isToMove, promptOf, termsOf } from "./wording.js";

/** `show` takes the match, this round's move, what to say, and a control for above the moves and one for below. */
export function matchView(first, ruleSet, { side, choose, witnessed, signal }) {
  const score = scoreboard(side, signal);
  const played = rounds(side, witnessed);
  const moves = board(ruleSet, choose);
  const [headline, detail] = [h("h2", { tabindex: -1 }), h("p.quiet")];
  const offer = h("div.offer");
  const stage = h("section.card.stage", h("div.prompt", headline, detail), offer, moves.element);
  const footer = h("div.footer");
  const tournament = first.tournament && [" · ", h("a", { href: wayBack(first, side) }, "Tournament")];
  const element = h(
    "div.table",
    h("header", h("h1", titleOf(ruleSet)), h("p.quiet", termsOf(first), !side && " · Watching", tournament)),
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

  function show(match, { move = null, prompt = promptOf(match, side), above = null, below = null } = {}) {
    score.show(match);
    played.show(match);
    const sideName = match.seats[side ?? "a"].side;
    moves.show({ open: Boolean(side) && isToMove(match, side) && !move, chosen: move, sideName });
    const [title, more] = prompt;
    if (title !== headline.textContent) {
      announce(`${title}. ${more}`);
      setTitle(title);
    }
    [headline.textContent, detail.textContent] = prompt;
    const focused = element.contains(document.activeElement) && document.activeElement;
    setStatus(match.status);
    set(element, { "data-won": Boolean(side) && match.result?.outcome === side });
    place(offer, above);
    place(footer, below);
    if (focused && !focused.checkVisibility()) headline.focus({ preventScroll: true });
  }

  /** Puts a notice in the place of the moves, once this tab can go no further. */
  function halt(title, reason, action) {
    setTitle(title);
    fill(footer);
    setStatus("halted");
    fill(stage, h("div.prompt", { role: "alert" }, h("h2", title), h("p", reason)), h("div.offer", action));
  }

  function setStatus(status) {
    // The ending is shown at the top, and on a phone the player may be far below it.
    if (element.isConnected && status !== element.dataset.status && ["finished", "halted"].includes(status))
      scrollTo(0, 0);
    element.dataset.status = status;
  }

  return { element, show, halt };
}
