// Runs the calls that drivers.py writes, one JSON line each way.
import { createInterface } from "node:readline";
import { Client, ClientError } from "rpsls";

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const hear = async () => JSON.parse((await lines.next()).value ?? process.exit());
const say = (message) => console.log(JSON.stringify(message));

const hook =
  (name) =>
  async (...values) => {
    say({ hook: name, values });
    const failure = await hear();
    if (failure) throw new Error(failure);
  };

const secure = JSON.parse(process.argv[2]);
if (!secure) {
  // As in a page on plain http.
  delete Object.getPrototypeOf(crypto).subtle;
  delete Object.getPrototypeOf(crypto).randomUUID;
}
let parts = { driver: { open } };

const now = Date.now;
function age(seconds) {
  Date.now = () => now() + 1000 * seconds;
}

function open(url, { watchConnection, hostKey, ...options }) {
  age(0);
  const connections = [];
  const onConnection = watchConnection ? (connected, error) => connections.push([connected, error?.code]) : undefined;
  const client = new Client(url, { ...options, onConnection });
  parts = { client, host: client.host(hostKey), driver: { open, connections, age } };
}

async function call(part, name, values, { body, take = Infinity, save, ...options }) {
  const member = parts[part][name.replace(/_(.)/g, (_, letter) => letter.toUpperCase())];
  if (typeof member !== "function") return member;
  if (save) options.save = hook(save);
  const given = [...values, ...(body ? [body] : []), ...(Object.keys(options).length ? [options] : [])];
  const result = await member.apply(parts[part], given);
  if (result?.play) parts.seat = result;
  if (!result?.[Symbol.asyncIterator]) return result;
  const items = [];
  for await (const item of result) if (items.push(item) === take) break;
  return items;
}

for (;;) {
  const request = await hear();
  try {
    say({ value: await call(...request) });
  } catch (error) {
    const { code, message: detail, field, status, findings, retryAfter: retry_after } = error;
    say(
      error instanceof ClientError
        ? { error: { code, detail, field, status, findings, retry_after } }
        : { crash: error.stack },
    );
  }
}
