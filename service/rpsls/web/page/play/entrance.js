// Opening a match's link: as one of its players, as the friend who is invited, or as a spectator.

import { button, form, h } from "../shell/dom.js";
import { call, client } from "../shell/service.js";
import { counted, duration, titleOf } from "../shell/words.js";
import { nameField, preview, rememberName } from "./lobby.js";
import { player } from "./player.js";
import { rulesCard } from "./rules.js";
import { holds, join, playHere, sideHere } from "./seats.js";
import { nameOf, SIDES } from "./story.js";
import { table } from "./table.js";

export async function entrance(id, invite, visit) {
  if (!invite && holds(id, sideHere(id))) return player(id, sideHere(id), visit);
  const match = await call("GET", `v1/matches/${encodeURIComponent(id)}`);
  const ruleSet = await client.ruleSet(match.rule_set_id);
  if (!invite) return spectator(match, ruleSet, visit);
  if (match.status === "waiting") return invitation(match, ruleSet, invite);
  if (!sideHere(id) && holds(id, "b")) playHere(id, "b");
  visit.signal.throwIfAborted();
  history.replaceState(null, "", `#match=${id}`);
  return holds(id, sideHere(id)) ? player(id, sideHere(id), visit) : spectator(match, ruleSet, visit, true);
}

function invitation(match, ruleSet, invite) {
  async function accept({ name }) {
    await join(match.id, invite, rememberName(name));
    // Replacing the address keeps the invite out of the browser's history.
    location.replace(`#match=${match.id}`);
  }
  const terms = [
    ["Game", titleOf(ruleSet)],
    ["Length", `Best of ${match.best_of}, and at most ${counted(match.max_rounds, "round")}`],
    ["Time", `${duration(match.turn_seconds)} to choose, and as long to reveal`],
  ];
  const ways = [h("button.primary", "Join the match"), h("a.button", { href: `#match=${match.id}` }, "Just watch")];
  return h(
    "div.lobby",
    h(
      "header",
      h("h1", h("bdi", nameOf(match, "a")), " challenges you"),
      h("p.quiet", "The rules and terms are fixed. Look them over, then take your seat."),
    ),
    h(
      "div.column",
      h(
        "section.card",
        h(
          "dl.terms",
          terms.map(([term, value]) => [h("dt", term), h("dd", value)]),
        ),
        form(accept, nameField(), h("div.actions", ways)),
      ),
      rulesCard(match.rule_set_id, ruleSet),
    ),
    h("section.card.preview", preview(ruleSet)),
  );
}

/** A tab whose match has finished no longer holds a seat, and still sees the match from its side. */
function spectator(first, ruleSet, { signal, reopen }, late = false) {
  const { id } = first;
  const view = table(first, ruleSet, { side: first.result && sideHere(id), signal });
  function sit(side) {
    playHere(id, side);
    reopen();
  }
  const own = SIDES.filter((side) => holds(id, side)).map((side) =>
    button(`Play here as ${nameOf(first, side)}`, () => sit(side)),
  );
  const during = h("div.actions", late && h("p", "This invite has been used, so you are watching."), own);
  const after = h("a.button.primary", { href: `#rules=${first.rule_set_id}` }, "Play this game");
  const show = (match) => view.show(match, { above: match.result ? after : during });
  async function follow() {
    for await (const match of client.watch(id, { signal })) show(match);
  }
  show(first);
  follow().catch((error) => view.halt("The match is interrupted", error.message, button("Try again", reopen)));
  return view.element;
}
