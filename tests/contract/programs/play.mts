// Plays both seats of a match with the generated types, and prints how it ended.
import createClient from "openapi-fetch";
import type { paths } from "./rpsls.js";

declare const process: { argv: string[] };

const client = createClient<paths>({ baseUrl: process.argv[2] });

function must<T>({ data, error }: { data?: T; error?: { detail: string } }): T {
  if (!data) throw new Error(error?.detail);
  return data;
}

async function sha256(text: string): Promise<string> {
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

const terms = { rule_set_id: "penalty", first_to: 50.5, sides: "fixed" } as const;
const opened = must(await client.POST("/v1/matches", { body: terms }));
let { match } = opened;
const params = { path: { id: match.id, n: 1 } };
const joined = must(await client.POST("/v1/matches/{id}/join", { params, body: { invite: opened.invite ?? "" } }));
const players = [opened, joined].map(({ seat, token }) => ({
  seat,
  headers: { Authorization: `Bearer ${token}` },
  body: { move: seat === "a" ? "left" : "right", salt: crypto.randomUUID() },
}));
for (const { seat, headers, body } of players) {
  const commitment = await sha256(`rpsls-v1:${match.id}:${match.rule_set_id}:1:${seat}:${body.salt}:${body.move}`);
  must(await client.PUT("/v1/matches/{id}/rounds/{n}/commitment", { params, headers, body: { commitment } }));
}
for (const { headers, body } of players) {
  match = must(await client.PUT("/v1/matches/{id}/rounds/{n}/reveal", { params, headers, body }));
}
console.log(`${match.result?.outcome}: ${match.last_round?.text}, ${match.seats.a.side} ${match.seats.a.total}`);
