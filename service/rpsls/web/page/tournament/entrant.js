// A player's part of a tournament: how they stand, and being led to each match.

import { claim } from "../play/seats.js";
import { BASE } from "../shell/address.js";
import { confirm } from "../shell/dialog.js";
import { button, h, refill } from "../shell/dom.js";
import { tab } from "../shell/memory.js";
import { client } from "../shell/service.js";
import { linkField } from "../shell/sharing.js";
import { pause } from "../shell/time.js";
import { counted } from "../shell/words.js";
import { addressOf } from "./addresses.js";
import { entryOf } from "./entries.js";
import { mention } from "./labels.js";
import { advancing, isOver, sharersOf } from "./wording.js";

const RETRY_SECONDS = 2;
const DEPARTURES = { withdrew: "You have withdrawn.", removed: "The organiser removed you from the tournament." };

export function entrant({ tournament: { id }, player, token }, role, { signal }) {
  const [title, news, others] = [h("h2"), h("p", { role: "status" }), h("p.others.small")];
  const toMatch = h("a.button.primary", "Go to your match");
  const more = h(
    "details",
    h("summary", "Your link, and leaving"),
    h(
      "div.controls",
      linkField("Your link for playing", `${BASE}#tournament=${id}&token=${token}`),
      h("p.quiet.small", "It opens your place on any device. Whoever has it can play as you."),
      h("div.actions", button("Withdraw", withdraw, ".danger")),
    ),
  );
  const element = h("section.card", { "aria-label": "Your place" }, title, news, toMatch, others, more);
  let current;

  async function withdraw() {
    const cost = "You take no further part, and resign any match that you have under way.";
    if (await confirm("Withdraw?", cost, "Withdraw")) await client.withdraw(id, token);
  }

  /** Takes the player to a match, but only once, so that they can come back to look at the tournament. */
  async function leadTo(matchId) {
    // A tournament names a match a moment before it is made, which is what this waits for.
    const ready = () => client.tournamentSeat(id, token, { wait: RETRY_SECONDS, signal });
    while ((await ready().catch(console.warn))?.match?.id !== matchId) {
      await pause(RETRY_SECONDS);
      if (signal.aborted || current !== matchId) return;
    }
    await claim(matchId, token);
    [toMatch.href, toMatch.hidden] = [`#match=${matchId}`, false];
    if (signal.aborted || tab.get(`led:${matchId}:${player}`)) return;
    tab.put(`led:${matchId}:${player}`, true);
    toMatch.click();
  }

  /** The way to each other place that this browser keeps, and to one more. */
  function otherPlaces({ status }, labels) {
    const link = (other, text) => h("a", { href: `#${addressOf(id, { ...role, player: other })}` }, text);
    const kept = entryOf(id).places.filter(
      (place) => place.player !== player && labels.get(place.player)?.left === null,
    );
    const { left } = labels.get(player) ?? {};
    const mayJoin = status === "open" && (role.invite || role.manage) && left !== "removed";
    return [
      kept.map((place) => link(place.player, `Switch to ${mention(labels.get(place.player), 20)}`)),
      mayJoin && link("", left ? "Sign up again" : "Sign up somebody else"),
    ];
  }

  function show({ tournament, labels }) {
    // Only so many of those who left before the start are remembered.
    const label = labels.get(player) ?? { name: "no longer listed", suffix: "", left: "withdrew" };
    const pairing = tournament.stages
      .flatMap(({ pairings }) => pairings)
      .findLast(({ a, b }) => [a, b].includes(player));
    const matchId = tournament.status === "running" && !label.left && !pairing?.result && pairing?.match_ids.at(-1);
    title.textContent = `You are ${mention(label)}`;
    news.textContent = DEPARTURES[label.left] ?? newsOf(tournament, player, pairing);
    refill(others, otherPlaces(tournament, labels));
    more.hidden = isOver(tournament) || Boolean(label.left);
    if (matchId === current) return;
    [current, toMatch.hidden] = [matchId, true];
    if (matchId) leadTo(matchId);
  }

  return { element, show };
}

function newsOf(tournament, player, pairing) {
  const { status, format, standings, winner } = tournament;
  if (status === "open") return "You are signed up. Keep this page open, and it will take you to your first match.";
  if (status === "aborted") return "There are no more matches.";
  if (winner === player) return "You won. Congratulations!";
  if (status === "finished") {
    const { rank } = standings.find((row) => row.player === player);
    const others = sharersOf(tournament, rank).length - 1;
    const shared = others ? `, shared with ${counted(others, "other player")}` : "";
    return `You finished in place ${rank} of ${standings.length}${shared}.`;
  }
  if (!pairing?.result) return "Your match is ready.";
  if (format === "knockout" && advancing(pairing) !== player) return "You are out. You can watch the rest here.";
  const wait = "If you have another match, this page will take you to it when this stage ends.";
  return pairing.b ? wait : `You have a bye. ${wait}`;
}
