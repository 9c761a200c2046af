// The server that served this page. Matches go through `client`, and the routes that it lacks through `call`.

import { Client } from "../../rpsls.js";
import { BASE } from "./address.js";
import { setConnected } from "./connection.js";
import { ask } from "./dialog.js";
import { field, h } from "./dom.js";
import { browser } from "./memory.js";
import { retractUnreachable } from "./notices.js";

export let client = connect();

function connect() {
  return new Client(BASE, { apiKey: browser.get("api-key"), onConnection: setConnected });
}

export const call = async (...request) => (await send(...request)).json();

/** The reply, if it is a success. `body` is a Blob, or anything else to send as JSON. */
export function send(method, path, body, signal) {
  return withKey(async () => {
    const key = browser.get("api-key");
    const raw = body === undefined || body instanceof Blob;
    const headers = { ...(key && { "X-API-Key": key }), ...(!raw && { "Content-Type": "application/json" }) };
    const reply = await fetch(path, { method, headers, body: raw ? body : JSON.stringify(body), signal }).catch(() => {
      signal?.throwIfAborted();
      throw Object.assign(new Error("The server does not answer."), { code: "unreachable" });
    });
    retractUnreachable();
    if (reply.ok) return reply;
    const { detail, code, field, choices, readings } = await reply.json().catch(() => ({}));
    throw Object.assign(new Error(detail ?? `The server's reply has the status ${reply.status}.`), {
      code,
      field,
      choices,
      readings,
    });
  });
}

/** Runs the request, and asks for an API key for as long as the server wants one and the user goes on trying. */
export async function withKey(request) {
  for (;;) {
    try {
      return await request();
    } catch (error) {
      if (error.code !== "wrong-api-key") throw error;
      const answer = await askForKey();
      if (!answer) throw new Error("This server needs an API key for that.");
      browser.put("api-key", answer.key.trim());
      client = connect();
    }
  }
}

function askForKey() {
  const why = browser.get("api-key")
    ? "That key was not accepted."
    : "This server needs a key to start a match or a tournament, or to store a game.";
  const input = h("input", { name: "key", type: "password", required: true, pattern: "[ -~]+", autocomplete: "off" });
  const content = [
    h("p", why, " Whoever runs the server can give you one, and this browser will keep it."),
    field("Key", input),
  ];
  return ask("API key", content, h("button.primary", "Continue"));
}
