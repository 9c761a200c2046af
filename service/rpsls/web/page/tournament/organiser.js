// The organiser's controls.

import { BASE } from "../shell/address.js";
import { ask, confirm } from "../shell/dialog.js";
import { button, field, h, select } from "../shell/dom.js";
import { client } from "../shell/service.js";
import { linkField } from "../shell/sharing.js";
import { counted } from "../shell/words.js";
import { labelsOf, mention, textOf } from "./labels.js";
import { isOver } from "./wording.js";

export function organiser({ tournament: { id }, invite, key }, { signal }) {
  const host = client.host(key);
  const link = `${BASE}#tournament=${id}`;
  const starter = button("Start the tournament", start, ".primary");
  const needed = h("span.quiet.small", "It needs two players.");
  const opening = h(
    "div.controls",
    linkField("Sign-up link for players", `${link}&invite=${invite}`, ".primary"),
    h("div.actions", starter, needed),
  );
  const helper = button("Manage a player", managePlayer);
  const more = h(
    "details",
    h("summary", "Manage"),
    h(
      "div.controls",
      linkField("Your link for managing it", `${link}&key=${key}`),
      h("p.quiet.small", "Keep this link, and do not share it. It is the only way in from another browser."),
      h("div.actions", helper, button("Stop the tournament", abort, ".danger")),
    ),
  );
  const element = h("section.card", { "aria-label": "Organiser" }, h("h2", "You are the organiser"), opening, more);
  const headcount = h("span");
  let status;

  async function start() {
    const cost = ["Sign-up closes with ", headcount, ", and the clocks of the first matches start."];
    if (await confirm("Start the tournament?", cost, "Start", { kind: ".primary" })) await host.startTournament(id);
  }

  async function abort() {
    const cost = "Matches under way end with no result, and it cannot be started again.";
    if (await confirm("Stop the tournament?", cost, "Stop it")) await host.abortTournament(id);
  }

  async function managePlayer() {
    const { tournament, tokens } = await host.tournament(id, { signal });
    const labels = labelsOf(tournament);
    const choices = [...labels]
      .flatMap(([player, label]) => (label.left ? [] : [[player, textOf(label)]]))
      .sort(([, a], [, b]) => a.localeCompare(b));
    const picker = select({ name: "player", required: true }, [["", "Choose a player"], ...choices]);
    const ways = [h("button", "Show their link"), h("button.danger", { name: "remove", value: "yes" }, "Remove them")];
    const about = h("p", "Give a player their link again, or remove them from the tournament.");
    const answer = await ask("Manage a player", [about, field("Player", picker)], ways);
    if (!answer) return;
    const { player, remove } = answer;
    const name = mention(labels.get(player));
    if (remove) {
      const cost = "They take no further part, and lose any match that they have under way. It cannot be undone.";
      if (await confirm(`Remove ${name}?`, cost, "Remove")) await host.removePlayer(id, player);
    } else {
      await ask("Their link", linkField(`Send it only to ${name}`, `${link}&token=${tokens[player]}`, ".primary"));
    }
  }

  function show({ tournament }) {
    const players = tournament.standings.filter(({ left }) => !left).length;
    headcount.textContent = counted(players, "player");
    // The managing link is in sight at first, and out of it once the page may be on a wall.
    if (status !== tournament.status) more.open = tournament.status === "open";
    ({ status } = tournament);
    [opening.hidden, element.hidden] = [status !== "open", isOver(tournament)];
    [starter.disabled, needed.hidden, helper.hidden] = [players < 2, players >= 2, !players];
  }

  return { element, show };
}
