// Taking a place in a tournament, by its invite.

import { newKey } from "../../rpsls.js";
import { nameField, rememberName } from "../play/terms.js";
import { form, h } from "../shell/dom.js";
import { tab } from "../shell/memory.js";
import { explain } from "../shell/notices.js";
import { client } from "../shell/service.js";
import { folded, oneLine } from "../shell/words.js";
import { addressOf } from "./addresses.js";
import { keepPlace } from "./entries.js";
import { isBlank, textOf } from "./labels.js";

const WHOLE_INVITE = /^[0-9a-f]{32}$/;

export function signUp(id, invite, manage) {
  const refusal = h("p.refusal", { role: "alert" });
  const fields = form(join, nameField({ required: true }), refusal, h(manage ? "button" : "button.primary", "Sign up"));
  const obstacle = h("p");
  const title = h("h2", manage ? "Play in it too" : "Take part");
  const element = h("section.card", { "aria-label": "Sign up" }, title, fields, obstacle);
  let taken = [];

  async function join(typed) {
    const name = oneLine(typed.name);
    // The same key again, after a lost reply or a reload, gets the same place and not a second one.
    const request = `sign-up:${id}:${name}`;
    const isTaken = !tab.get(request) && taken.includes(folded(name));
    refusal.textContent = isBlank(name)
      ? "Type a name that others can see."
      : isTaken
        ? "That name is taken. Add an initial, or pick another."
        : "";
    if (refusal.textContent) return;
    tab.put(request, tab.get(request) ?? newKey());
    const entry = await client.joinTournament(id, invite, { name: rememberName(name), key: tab.get(request) });
    keepPlace(entry, entry.token);
    tab.drop(request);
    location.replace(`#${addressOf(id, { manage, invite: !manage && invite, player: entry.player })}`);
  }

  function show({ tournament: { status }, labels }) {
    taken = [...labels.values()].flatMap((label) => (label.left ? [] : [label.name, textOf(label)].map(folded)));
    const open = status === "open";
    const broken = open && !WHOLE_INVITE.test(invite) && explain({ code: "wrong-invite" });
    obstacle.textContent = broken || (open ? "" : "Sign-up has closed, so you are watching.");
    [fields.hidden, obstacle.hidden] = [Boolean(obstacle.textContent), !obstacle.textContent];
    element.hidden = !open && manage;
  }

  return { element, show };
}
