// The button that ends a match early, and the question that says what it will cost.

import { confirm } from "../shell/dialog.js";
import { button } from "../shell/dom.js";
import { isSearch } from "./search.js";
import { named, other } from "./wording.js";

/** `show` keeps the button up with the match, and closes a question that is no longer the right one. */
export function resignation(seat, onresign, signal) {
  const element = button("", resign, ".danger");
  let question = new AbortController();

  async function resign() {
    const [label, cost] = labelAndCost(seat);
    question = new AbortController();
    if (cost && !(await confirm(`${label}?`, cost, label, { back: "Keep playing", signal: question.signal }))) return;
    await seat.resign({ signal });
    onresign();
  }

  function show() {
    const [label] = labelAndCost(seat);
    if (seat.match.result || label !== element.textContent) question.abort();
    element.textContent = label;
  }

  return { element, show };
}

function labelAndCost({ match, side, pending }) {
  const opponent = named(match, other(side));
  if (match.status === "waiting") {
    return [isSearch(match) ? "Stop searching" : match.rematch_of ? "Cancel the rematch" : "Cancel the match"];
  }
  if (match.round > 1 || match.status === "revealing" || match.no_show === "forfeit") {
    return ["Resign", `${opponent} wins the match.`];
  }
  const risk = pending ? ` But if ${opponent} locks in a move just before you cancel, you resign, and they win.` : "";
  return ["Cancel the match", `It ends with no result.${risk}`];
}
