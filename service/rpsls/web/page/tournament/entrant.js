// A player's part of a tournament: signing up, and being led to each match.

import { newKey } from "../../rpsls.js";
import { claim } from "../play/seats.js";
import { nameField, rememberName } from "../play/terms.js";
import { BASE } from "../shell/address.js";
import { confirm } from "../shell/dialog.js";
import { button, form, h } from "../shell/dom.js";
import { tab } from "../shell/memory.js";
import { client } from "../shell/service.js";
import { linkField } from "../shell/sharing.js";
import { pause } from "../shell/time.js";
import { isolated } from "../shell/words.js";
import { entryOf, keep } from "./entries.js";
import { advancing, isOver } from "./story.js";

const RETRY_SECONDS = 2;

export function signUp(id, invite, isOrganiser, { reopen }) {
  async function join(fields) {
    const name = rememberName(fields.name);
    // The same key again, after a lost reply or a reload, gets the same place and not a second one.
    const request = `sign-up:${id}:${name}`;
    tab.put(request, tab.get(request) ?? newKey());
    const { tournament, token } = await client.joinTournament(id, invite, { name, key: tab.get(request) });
    keep(tournament, { token });
    tab.drop(request);
    reopen();
  }
  const fields = form(join, nameField({ required: true }), h(isOrganiser ? "button" : "button.primary", "Sign up"));
  const closed = h("p", "Sign-up has closed, so you are watching.");
  const title = h("h2", isOrganiser ? "Play in it too" : "Take part");
  const element = h("section.card", { "aria-label": "Sign up" }, title, fields, closed);

  function show({ tournament: { status } }) {
    const open = status === "open";
    [fields.hidden, closed.hidden, element.hidden] = [!open, open, !open && Boolean(isOrganiser)];
  }

  return { element, show };
}

export function entrant({ tournament: { id }, player, token }, { signal, reopen }) {
  const [title, news] = [h("h2"), h("p", { role: "status" })];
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
  const element = h("section.card", { "aria-label": "Your place" }, title, news, toMatch, more);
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

  function show({ tournament, names }) {
    if (!names.has(player)) return leave(tournament);
    const pairing = tournament.stages
      .flatMap(({ pairings }) => pairings)
      .findLast(({ a, b }) => [a, b].includes(player));
    const row = tournament.standings.find((each) => each.player === player);
    const matchId = tournament.status === "running" && !pairing?.result && pairing?.match_ids.at(-1);
    title.textContent = `You are ${isolated(names.get(player))}`;
    news.textContent = newsOf(tournament, row, pairing);
    more.hidden = isOver(tournament) || row.withdrawn;
    if (matchId === current) return;
    [current, toMatch.hidden] = [matchId, true];
    if (matchId) leadTo(matchId);
  }

  // Whoever withdraws before the start, or is removed, is no longer in the tournament at all.
  function leave(tournament) {
    if (entryOf(id).token === token) keep(tournament, { token: null });
    reopen();
  }

  return { element, show };
}

function newsOf(tournament, { player, rank, withdrawn }, pairing) {
  const { status, format, standings, winner } = tournament;
  if (withdrawn) return "You have withdrawn.";
  if (status === "open") return "You are signed up. Keep this page open, and it will take you to your first match.";
  if (status === "aborted") return "There are no more matches.";
  if (winner === player) return "You won. Congratulations!";
  if (status === "finished") return `You finished in place ${rank} of ${standings.length}.`;
  if (!pairing?.result) return "Your match is ready.";
  if (format === "knockout" && advancing(pairing) !== player) return "You are out. You can watch the rest here.";
  const wait = "If you have another match, this page will take you to it when this stage ends.";
  return pairing.b ? wait : `You have a bye. ${wait}`;
}
