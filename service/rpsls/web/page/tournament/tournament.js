// A tournament on the screen, for its organiser, a player or a spectator.

import { termsOf } from "../play/wording.js";
import { BASE } from "../shell/address.js";
import { connected, whenConnectionChanges } from "../shell/connection.js";
import { button, fill, h, refill } from "../shell/dom.js";
import { announce } from "../shell/notices.js";
import { client, withKey } from "../shell/service.js";
import { linkField } from "../shell/sharing.js";
import { setTitle } from "../shell/title.js";
import { titleOf as gameTitleOf } from "../shell/words.js";
import { settleAddress } from "./addresses.js";
import { bracket } from "./bracket.js";
import { entrant } from "./entrant.js";
import { dropPlace, entryOf, keep, keepPlace } from "./entries.js";
import { labelsOf } from "./labels.js";
import { organiser } from "./organiser.js";
import { stages } from "./pairings.js";
import { signUp } from "./sign-up.js";
import { roster, standings } from "./standings.js";
import { fitWall } from "./wall.js";
import { FORMATS, progressOf, titleOf } from "./wording.js";

export async function tournament(asked, visit) {
  const { signal } = visit;
  const id = asked.get("tournament");
  const { first, hosted, seated } = await credentialsFor(id, asked, signal);
  const ruleSet = await client.ruleSet(first.rule_set_id, visit);
  signal.throwIfAborted();
  const invite = hosted?.invite ?? asked.get("invite");
  // An invite is meant to be passed on, so it may stay in the address bar.
  const role = { manage: Boolean(hosted), invite: !hosted && first.status === "open" && invite };
  settleAddress(id, { ...role, player: seated?.player ?? (asked.get("player") === "" ? "" : null) });

  const panels = [
    hosted && organiser(hosted, visit),
    seated ? entrant(seated, role, visit) : invite !== null && signUp(id, invite, role.manage),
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
    const labels = labelsOf(latest);
    const reading = { tournament: latest, labels, me: seated?.player };
    const progress = progressOf(latest, labels);
    if (progress[0] !== headline.textContent) announce(progress.join(". "));
    [headline.textContent, detail.textContent] = progress;
    element.dataset.status = latest.status;
    const sheet = !latest.stages.length ? roster : byStage ? standings : bracket;
    refill(table, sheet(reading));
    for (const part of [...panels, byStage].filter(Boolean)) part.show(reading);
    keep(latest);
    fitWall();
  }

  async function follow() {
    for await (const latest of client.watchTournament(id, visit)) show(latest);
  }

  setTitle(titleOf(first));
  whenConnectionChanges(() => fill(offline, !connected && "Reconnecting…"), signal);
  for (const event of ["fullscreenchange", "resize"]) addEventListener(event, fitWall, { signal });
  // It is on the screen by the next frame.
  requestAnimationFrame(fitWall);
  show(first);
  follow();
  return element;
}

/** The tournament, and what the link's key and token give, or those of this browser's that the address asks for. */
async function credentialsFor(id, asked, signal) {
  const first = await client.tournament(id, { signal });
  const key = asked.get("key") ?? (asked.has("manage") && entryOf(id).key);
  const hosted = key && (await withKey(() => client.host(key).tournament(id, { signal })).catch(wrongKey));
  const token = asked.get("token") ?? placeFor(asked, entryOf(id).places)?.token;
  const seated = token && (await client.tournamentSeat(id, token, { signal }).catch(forgotten));
  keep(first, key ? { key } : {});
  if (seated) keepPlace(seated, token);
  return { first, hosted: hosted ? { ...hosted, key } : null, seated: seated ? { ...seated, token } : null };

  function forgotten(error) {
    if (error.code !== "wrong-token" || asked.has("token")) throw error;
    dropPlace(first, token);
  }
}

/** Somebody who opens the invite again gets their place back. An empty `player` asks for the sign-up form. */
function placeFor(asked, places) {
  const player = asked.get("player");
  if (player) return places.find((place) => (place.player ?? player) === player);
  return player === null && ["invite", "manage", "key"].some((name) => asked.has(name)) ? places.at(-1) : null;
}

// The server hides one host's tournaments from another, but this one is known to exist.
function wrongKey(error) {
  throw Object.assign(error, error.code === "unknown-tournament" && { code: "wrong-host-key" });
}
