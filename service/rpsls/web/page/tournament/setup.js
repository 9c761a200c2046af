// Making a tournament, and the way back to those that this browser runs or plays in.

import { newKey } from "../../rpsls.js";
import { choiceCards, durationField, termsFields } from "../play/terms.js";
import { field, form, h, refill } from "../shell/dom.js";
import { client, withKey } from "../shell/service.js";
import { oneLine } from "../shell/words.js";
import { addressOf } from "./addresses.js";
import { entries, keep, refresh } from "./entries.js";
import { FORMATS, STATUSES } from "./wording.js";

const STARTS = [60, 120, 600, 3600, 86400];

/** `offered` is the name or id of a rule set to start with. */
export async function setup(offered) {
  const game = await termsFields({ rules: offered || "rpsls" });
  const name = h("input", { name: "name", required: true, pattern: ".*\\S.*", maxlength: 64, autocomplete: "off" });
  const fields = form(
    async (filled) => make(filled, await game.termsOf(filled)),
    field("Name of the tournament", name),
    game.rules,
    choiceCards("Format", "format", FORMATS, "knockout"),
    game.pace,
    durationField("Time to turn up for each match", "start_seconds", STARTS, "120"),
    h("button.primary", "Make the tournament"),
  );
  return h(
    "div.lobby",
    h(
      "header",
      h("h1", "Run a tournament"),
      h("p.quiet", "Share one link for players to sign up. Once you start it, each is led from match to match."),
    ),
    ownTournaments(),
    h("section.card", { "aria-label": "New tournament" }, fields),
    game.card,
  );
}

async function make({ name, format, start_seconds }, terms) {
  // A key to each tournament, so that its link gives away no other.
  const key = newKey();
  const body = { name: oneLine(name), format, start_seconds: Number(start_seconds), ...terms };
  const { tournament } = await withKey(() => client.host(key).createTournament(body));
  keep(tournament, { key });
  location.hash = addressOf(tournament.id, { manage: true });
}

function ownTournaments() {
  const list = h("ul");
  const card = h("section.card.own", h("h2", "Your tournaments"), list);
  function row({ id, name, status, key, places }) {
    const link = (player, text) => h("a", { href: `#${addressOf(id, { manage: Boolean(key), player })}` }, text);
    const players = places.map((place) => (places.length > 1 ? link(place.player, h("bdi", place.name)) : "Player"));
    const roles = [...(key ? ["Organiser"] : []), ...players].flatMap((role) => [" · ", role]).slice(1);
    // A place that release 1.1.0 kept is opened by any name, and then learns its own.
    const own = places.length ? (places[0].player ?? "unknown") : undefined;
    return h("li", link(own, h("bdi", name)), h("span.badge", STATUSES[status]), h("p.quiet.small", roles));
  }
  function show() {
    refill(list, entries().map(row));
    card.hidden = !list.firstChild;
  }
  show();
  Promise.allSettled(entries().map(refresh)).then(show);
  return card;
}
