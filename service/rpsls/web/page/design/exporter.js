// The ways a draft leaves the page: as a file, and as a link.

import { BASE } from "../shell/address.js";
import { ask } from "../shell/dialog.js";
import { form, h, select, set } from "../shell/dom.js";
import { call, send } from "../shell/service.js";
import { linkField } from "../shell/sharing.js";
import { hasVerbs, ruleSetOf } from "./draft.js";
import { canBeSent } from "./kinds.js";
import { designAddress } from "./links.js";

const FORMATS = {
  JSON: { format: "json" },
  YAML: { format: "yaml" },
  "CSV chart": { format: "csv" },
  Markdown: { format: "markdown" },
  Sentences: { format: "sentences" },
  "Graphviz DOT": { format: "dot" },
  "SVG picture": { format: "svg" },
  "Plain SVG picture": { format: "svg", plain: true },
};
const HOLD_TWO_SIDES = new Set(["json", "yaml", "csv", "markdown", "svg"]);
const HOLD_MULTIPLIERS = new Set(["csv", "markdown", "svg"]);

export function exportForm(current) {
  async function submit({ choice }) {
    const draft = current();
    const file = await exported(draft, FORMATS[choice]);
    if (!file && choice !== "JSON")
      throw new Error("Until its mistakes are fixed, this game can be saved only as JSON.");
    download(file ?? unfinished(draft));
  }
  const { sides, multipliers } = current();
  const choices = Object.entries(FORMATS)
    .filter(([, { format }]) => !sides || HOLD_TWO_SIDES.has(format))
    .map(([name, { format }]) => [name, multipliers && !HOLD_MULTIPLIERS.has(format) ? `${name}, in margins` : name]);
  const formats = select({ name: "choice", "aria-label": "Export format" }, choices, multipliers && "CSV chart");
  return set(form(submit, formats, h("button", "Export")), { class: "joined" });
}

/** Resolves to the id under which the server now keeps the game. */
export const store = async (draft) => (await call("POST", "v1/rule-sets", ruleSetOf(draft))).id;

export async function share(draft) {
  const id = await store(draft);
  const content = [
    h("p.quiet", "The server now keeps the game as it stands. Later edits need a new link."),
    linkField("Link to play it", `${BASE}#rules=${id}`),
    linkField("Link to open it in Design", `${BASE}#${designAddress(id, draft)}`),
  ];
  await ask("Copy link", content);
}

/** The server's file, or null if the format needs a valid game and this is not one. */
async function exported(draft, options) {
  if (!canBeSent(draft)) return null;
  const { multipliers } = draft;
  const body = { rule_set: ruleSetOf(draft), multipliers, verbs: !multipliers && hasVerbs(draft.rules), ...options };
  try {
    const reply = await send("POST", "v1/export", body);
    const [, name] = reply.headers.get("content-disposition").match(/filename\*=UTF-8''(.*)/);
    return new File([await reply.blob()], decodeURIComponent(name));
  } catch (error) {
    if (error.code === "invalid-rule-set") return null;
    throw error;
  }
}

function unfinished(draft) {
  const text = JSON.stringify(ruleSetOf(draft), (_, value) => value ?? undefined, 2);
  return new File([text, "\n"], `${draft.name ?? "game"} (unfinished).json`);
}

function download(file) {
  const href = URL.createObjectURL(file);
  h("a", { href, download: file.name }).click();
  // The browser reads the address some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
