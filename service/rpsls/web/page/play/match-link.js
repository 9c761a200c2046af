// Opening a match's link: as one of its players, as the friend who is invited, or as a spectator.

import { rewrite } from "../shell/address.js";
import { button, form, h } from "../shell/dom.js";
import { explain } from "../shell/notices.js";
import { client } from "../shell/service.js";
import { counted, duration, titleOf } from "../shell/words.js";
import { readLabels } from "../tournament/labels.js";
import { backToTournament } from "./after-match.js";
import { matchView } from "./match-view.js";
import { player } from "./player.js";
import { rulesCard } from "./rules.js";
import { claim, holds, join, link, playHere, sideHere } from "./seats.js";
import { nameField, preview, rememberName } from "./terms.js";
import { lengthOf, named, nameOf, SIDES } from "./wording.js";

export async function openMatch(asked, visit) {
  const [id, invite, token] = ["match", "invite", "token"].map((name) => asked.get(name));
  if (token) link(id, (await claim(id, token)).side);
  const match = await client.match(id, visit);
  const ruleSet = await client.ruleSet(match.rule_set_id, visit);
  visit.signal.throwIfAborted();
  if (invite && match.status === "waiting" && !sideHere(id)) return invitation(match, ruleSet, invite, visit);

  rewrite(`match=${id}`);
  const own = SIDES.filter((side) => holds(id, side));
  if (!sideHere(id) && (own.length === 1 || (own.length && invite))) playHere(id, own.at(-1));
  return sideHere(id) ? player(id, sideHere(id), ruleSet, visit) : spectator(match, ruleSet, Boolean(invite), visit);
}

function invitation(match, ruleSet, invite, { reopen }) {
  const { id } = match;
  async function accept({ name }) {
    await join(id, invite, rememberName(name)).catch((error) => {
      // The match has filled or ended since it was shown, which its own view will say.
      if (!["seat-taken", "wrong-phase"].includes(error.code)) throw error;
    });
    reopen();
  }
  const terms = [
    ["Game", titleOf(ruleSet)],
    ["Length", lengthOf(match), !match.rounds && `, and at most ${counted(match.max_rounds, "round")}`],
    ...(ruleSet.sides ? [["Sides", sidesOf(match)]] : []),
    ["Time", `${duration(match.turn_seconds)} to choose, and as long to reveal`],
    ["First move", `within ${duration(match.start_seconds)} of your joining`],
  ];
  const own = holds(id, "a");
  const [title, about] = own
    ? ["This is your own invite", "Send the link to your friend. If you take the second seat yourself, they cannot."]
    : [
        [h("bdi", nameOf(match, "a")), " challenges you"],
        "The rules and terms are fixed. Look them over, then take your seat.",
      ];
  const ways = own
    ? [h("a.button.primary", { href: `#match=${id}` }, "Back to your match"), h("button", "Play both sides")]
    : [h("button.primary", "Join the match"), h("a.button", { href: `#match=${id}` }, "Just watch")];
  return h(
    "div.lobby",
    h("header", h("h1", title), h("p.quiet", about)),
    h(
      "div.column",
      h(
        "section.card",
        h(
          "dl.terms",
          terms.map(([term, ...value]) => [h("dt", term), h("dd", value)]),
        ),
        form(accept, nameField(), h("div.actions", ways)),
      ),
      rulesCard(match.rule_set_id, ruleSet),
    ),
    h("section.card.preview", preview(match.rule_set_id, ruleSet)),
  );
}

function sidesOf({ sides, seats }) {
  return sides === "fixed" ? `You are ${seats.b.side} throughout` : `You start as ${seats.b.side}, and swap each round`;
}

function spectator(first, ruleSet, invited, { signal, reopen }) {
  const { id } = first;
  const view = matchView(first, ruleSet, { signal });
  function playAs(side) {
    playHere(id, side);
    reopen();
  }
  const own = SIDES.filter((side) => holds(id, side)).map((side) =>
    button(`Play here as ${nameOf(first, side)}`, () => playAs(side)),
  );
  const offer = (note, label, kind) =>
    h("div.actions", note && h("p", note), own, h(`a.button${kind}`, { href: `#rules=${first.rule_set_id}` }, label));
  const late = invited && (first.seats.b.joined ? "Somebody else has used this invite." : "This invite has ended.");
  const offers = {
    waiting: offer(
      !first.rematch_of && `To play, ask ${named(first, "a")} for the invite link.`,
      "Start your own match",
      "",
    ),
    underWay: late ? offer(`${late} You are watching.`, "Start your own match", "") : h("div.actions", own),
    finished: offer(late, "Play this game", ".primary"),
  };
  let latest;
  let back;
  function show(match = latest) {
    if (signal.aborted) return;
    latest = match;
    readLabels(match, show);
    // Nobody is at a wall screen to take it back.
    const leaves = !first.result || Boolean(document.fullscreenElement);
    if (match.result && match.tournament) back ??= backToTournament(match, null, leaves, signal);
    view.show(match, { above: back ?? offers[match.status] ?? offers.underWay });
  }
  async function follow() {
    for await (const match of client.watch(id, { signal })) show(match);
  }
  show(first);
  follow().catch((error) => view.halt("The match is interrupted", explain(error), button("Try again", reopen)));
  return view.element;
}
