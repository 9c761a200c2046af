// Telling the user things that belong to no one place on the page.

import { connected, whenConnectionChanges } from "./connection.js";
import { button, fill, h } from "./dom.js";

// The server's own messages are written for programmers.
const EXPLANATIONS = {
  unreachable: "The server does not answer.",
  "unknown-match": "There is no such match. The link may be incomplete, or the match too old for the server to keep.",
  "unknown-tournament": "There is no such tournament. The link may be incomplete, or the tournament too old.",
  "unknown-rule-set": "This server has no such game. The link may be incomplete.",
  "wrong-invite": "This invite is not the right one. Ask for the link again, and open all of it.",
  "wrong-token": "This is not a player's link. Ask for it again, and open all of it.",
  "wrong-host-key": "This is not the organiser's link. Check that you opened all of it.",
  "tournament-full": "The tournament is full.",
  "rematch-not-allowed": "Whoever set up this match does not allow a rematch.",
};

const news = document.getElementById("news");
const trouble = document.getElementById("trouble");
let complaint = null;

export const explain = (error) => EXPLANATIONS[error.code] ?? error.message;

/** Says to a screen reader what others can see happen. */
export function announce(text) {
  news.append(h("p", text));
  if (news.childElementCount > 5) news.firstElementChild.remove();
}

export function complain(error) {
  complaint = error;
  fill(trouble, h("div.toast", h("p", explain(error)), button("Dismiss", dismiss)));
}

export function dismiss() {
  complaint = null;
  fill(trouble);
}

/** Takes back a complaint that the server does not answer, since it now has. */
export function retractUnreachable() {
  if (complaint?.code === "unreachable") dismiss();
}

whenConnectionChanges(() => connected && retractUnreachable());
