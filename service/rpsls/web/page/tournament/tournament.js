// A tournament on the screen, for its organiser, a player or a spectator.

import { termsOf } from "../play/story.js";
import { BASE, rewrite } from "../shell/address.js";
import { connected, whenConnectionChanges } from "../shell/connection.js";
import { button, fill, h, refill, set } from "../shell/dom.js";
import { announce } from "../shell/notices.js";
import { client, withKey } from "../shell/service.js";
import { linkField } from "../shell/sharing.js";
import { titleOf as gameTitleOf } from "../shell/words.js";
import { bracket, bracketLines } from "./bracket.js";
import { entrant, signUp } from "./entrant.js";
import { entryOf, keep } from "./entries.js";
import { organiser } from "./organiser.js";
import { stages } from "./pairings.js";
import { roster, standings } from "./standings.js";
import { FORMATS, namesOf, progressOf, titleOf } from "./story.js";

export async function tournament(asked, visit) {
  const { signal } = visit;
  const id = asked.get("tournament");
  const { first, hosted, seated } = await credentialsFor(id, asked, signal);
  const ruleSet = await client.ruleSet(first.rule_set_id, visit);
  signal.throwIfAborted();
  const invite = first.status === "open" && (hosted?.invite ?? asked.get("invite"));
  // A key or a token leaves the address bar, which may be on a wall. An invite is meant to be passed on.
  rewrite(`tournament=${id}${invite && !hosted ? `&invite=${invite}` : ""}`);

  const panels = [
    hosted && organiser(hosted, visit),
    seated ? entrant(seated, visit) : (invite || asked.has("invite")) && signUp(id, invite, hosted, visit),
  ].filter(Boolean);
  const [headline, detail] = [h("h2"), h("p.quiet")];
  const offline = h("p.offline", { role: "status" });
  const table = h("section.card");
  const byStage = first.format === "knockout" ? null : stages();
  const wall = document.fullscreenEnabled && button("Full screen", () => document.documentElement.requestFullscreen());
  const terms = [FORMATS[first.format][0], gameTitleOf(ruleSet), termsOf(first.terms)].join(" · ");
  const element = h(
    "div.tournament",
    h("header", h("div", h("h1", titleOf(first)), h("p.quiet", terms)), wall),
    h("section.card.progress", h("div.prompt", headline, detail, offline)),
    h(
      "div.panels",
      panels.map((panel) => panel.element),
    ),
    h("div.sheets", table, byStage?.element),
    h("section.card.share", linkField("Link for spectators", `${BASE}#tournament=${id}`)),
  );

  function show(latest) {
    const names = namesOf(latest);
    const reading = { tournament: latest, names, me: seated?.player };
    const progress = progressOf(latest, names);
    if (progress[0] !== headline.textContent) announce(progress.join(". "));
    [headline.textContent, detail.textContent] = progress;
    element.dataset.status = latest.status;
    const sheet = !latest.stages.length ? roster : byStage ? standings : bracket;
    refill(table, sheet(reading));
    const lines = sheet === bracket ? bracketLines(latest) : latest.standings.length / (sheet === roster ? 4 : 1) + 2;
    set(document.documentElement, { "--lines": lines });
    for (const part of [...panels, byStage].filter(Boolean)) part.show(reading);
    keep(latest);
  }

  async function follow() {
    for await (const latest of client.watchTournament(id, visit)) show(latest);
  }

  document.title = `${titleOf(first)} · rpsls`;
  whenConnectionChanges(() => fill(offline, !connected && "Reconnecting…"), signal);
  show(first);
  follow();
  return element;
}

/** The tournament, and what the link's key and token, or else this browser's, give. Those that work are kept. */
async function credentialsFor(id, asked, signal) {
  const first = await client.tournament(id, { signal });
  const [key, token] = ["key", "token"].map((name) => asked.get(name) ?? entryOf(id)[name]);
  const hosted = key && (await withKey(() => client.host(key).tournament(id, { signal })).catch(wrongKey));
  const seated = token && (await client.tournamentSeat(id, token, { signal }).catch(removed));
  keep(first, { ...(key && { key }), ...(token && { token: seated && token }) });
  return { first, hosted: hosted && { ...hosted, key }, seated: seated && { ...seated, token } };

  function removed(error) {
    if (error.code !== "wrong-token" || asked.has("token")) throw error;
    return null;
  }
}

// The server hides one host's tournaments from another, but this one is known to exist.
function wrongKey(error) {
  throw Object.assign(error, error.code === "unknown-tournament" && { code: "wrong-host-key" });
}
