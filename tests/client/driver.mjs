// Runs the calls that drivers.py writes, one JSON line each way.
import { createInterface } from "node:readline";
import { Client, ClientError } from "./rpsls.mjs";

// As in a page on plain http.
delete Object.getPrototypeOf(crypto).subtle;
delete Object.getPrototypeOf(crypto).randomUUID;

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const hear = async () => JSON.parse((await lines.next()).value);
const say = (message) => console.log(JSON.stringify(message));

async function save(saved) {
  say({ save: saved });
  const failure = await hear();
  if (failure) throw new Error(failure);
}

async function gather(matches, note) {
  const notes = [];
  for await (const match of matches) notes.push(await note(match));
  return notes;
}

const client = new Client(process.argv[2], JSON.parse(process.argv[3]));
let seat;
const calls = {
  create: async (terms) => (seat = await client.create(terms, { save })),
  join: async (id, invite) => (seat = await client.join(id, invite, { save })),
  resume: async (saved) => (seat = await client.resume(saved, { save })),
  play: (move) => seat.play(move),
  resign: () => seat.resign(),
  seat: (name) => seat[name.replace("_link", "Link")],
  watch: (id) => gather(client.watch(id), async (match) => [match, await client.verifyRound(match)]),
  watch_seat: () => gather(seat.watch(), (match) => match),
};

for (;;) {
  const [name, ...values] = await hear();
  try {
    say({ value: await calls[name](...values) });
  } catch (error) {
    const { code, message: detail, field, status, findings, retryAfter: retry_after } = error;
    say(
      error instanceof ClientError
        ? { error: { code, detail, field, status, findings, retry_after } }
        : { crash: error.stack },
    );
  }
}
