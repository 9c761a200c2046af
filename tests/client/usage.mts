// Checked by tsc, and then run, so that the types and the module cannot drift apart.
import { Client, ClientError, commitmentTo, type Match, newKey, type SavedSeat } from "rpsls";

function check(truth: boolean, what: string): void {
  if (!truth) throw new Error(what);
}

const client = new Client("http://127.0.0.1:8000/", { apiKey: "unused", retrySeconds: 5 });
const rules = await client.ruleSet("rps");
let saved: SavedSeat | undefined;
const host = await client.create({ rule_set: rules, best_of: 3, name: "Alex" }, { save: (seat) => (saved = seat) });
const guest = await client.join(host.match.id, host.invite!, { name: "Sam" });
check(saved!.held?.terms.id === host.match.id && saved!.format === 2, "saved");
check(host.inviteLink === `${saved!.server}/#match=${host.match.id}&invite=${host.invite}`, "link");

// A page watches and plays at once, and its player may click twice.
const seen: Match[] = [];
const watching = (async () => {
  for await (const match of host.watch()) seen.push(match);
})();
const [played, again] = await Promise.all([host.play("rock"), host.play("Rock"), guest.play(guest.moves[2])]);
check(played?.outcome === host.side && again?.round === 1, "round");
check(await client.verifyRound(guest.match, played), "verified");
check(commitmentTo({ ...host.match, ...played!.a, round: 1, seat: "a" }) === played!.a.commitment, "commitment");

const stop = new AbortController();
const stopped = guest.play("paper", { signal: stop.signal }).catch((error: Error) => error.name);
for await (const match of client.watch(host.match.id, { signal: stop.signal }))
  if (match.seats.b.committed) stop.abort();
check((await stopped) === "AbortError" && guest.pending === "Paper", "aborted");
const verifying = new Client("http://127.0.0.1:8000").verifyRound(guest.match, played, { signal: stop.signal });
check((await verifying.catch((error: Error) => error.name)) === "AbortError", "aborted while verifying");

const resumed = await client.resume(guest.saved);
const [unfinished, ended] = await Promise.all([resumed.play(resumed.pending!), resumed.resign()]);
await watching;
check(unfinished === null && ended.result?.reason === "resigned" && seen.at(-1)!.status === "finished", "resigned");

// A backend, whose player sends a move and leaves.
const backend = client.host(newKey());
const { match, tokens } = await backend.createMatch({ a: { player: "alex" }, opponent: "optimal", rounds: 1 });
const alex = await client.seat(match.id, tokens.a);
check(alex.toMove && (await alex.submit("Rock", { held: true })).result?.reason === "round-limit", "held");
check((await alex.catchUp())[0].a.held === (await client.transcript(match.id)).rounds[0].a.held, "caught up");
for await (const event of backend.events()) {
  const claims = await backend.verifyReceipt(event.receipt!);
  check(claims.seats.a.player === "alex" && claims.terms.rounds === 1, "receipt");
  break;
}
const place = await backend.queue("ranked", "alex", { rating: 1500 });
check(place.match === null && place.token === null, "queued");

// Rules, and rounds outside a match.
const report = await client.validate(await client.ruleSet("penalty"));
const { id } = await client.storeRuleSet(report.rule_set);
check(report.valid && report.id === id && report.moves[0].probability_approx! > 0.38, "validated");
check((await client.resolve("left", "right", { rule_set_id: id })).weight === 89.94, "resolved");
check((await client.resolveGroup({ alex: "rock", sam: "lizard" })).survivors.join() === "alex", "thrown");

// @ts-expect-error: terms keep the API's names.
const refusal: unknown = await client.create({ bestOf: 5 }).catch((error) => error);
check(refusal instanceof ClientError && refusal.code === "malformed" && refusal.status === 400, "refusal");
// @ts-expect-error: a round may be null.
void ((round = played) => round.text);
