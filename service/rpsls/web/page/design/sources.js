// The ways to get another design on the screen. `open` takes a design, or the promise of one or of undefined.

import { ask, confirm } from "../shell/dialog.js";
import { button, form, h, select, set } from "../shell/dom.js";
import { call } from "../shell/service.js";
import { counted, titleOf } from "../shell/words.js";
import { draftOf } from "./draft.js";
import { readFile, readText } from "./importer.js";
import { designs, discard, load, newDesign } from "./library.js";

const WHEN = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** A new design from a preset, or from a game that the server stores. */
export async function designFrom(id) {
  const { rule_set: ruleSet } = await call("GET", `v1/rule-sets/${encodeURIComponent(id)}`);
  return newDesign(draftOf(ruleSet), { ruleSet });
}

export function sourceButtons(presets, open, openId) {
  const choices = presets.map(({ preset, name }) => [preset, name]);
  const picker = select({ name: "preset", "aria-label": "Preset" }, choices);
  return [
    button("New game", () => open(newDesign(draftOf()))),
    fileButton((file) => open(readFile(file))),
    button("Paste rules", () => open(readText())),
    button("Your designs", () => open(chooseDesign(openId()))),
    set(
      form(({ preset }) => open(designFrom(preset)), picker, h("button", "Load")),
      { class: "joined" },
    ),
  ];
}

/** Files and text may be dropped or pasted anywhere on the page. */
export function acceptDropsAndPastes(open, signal) {
  const listen = (type, listener) => document.addEventListener(type, listener, { signal });
  const asking = () => document.querySelector("dialog");

  listen("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", !asking());
  });
  listen("dragleave", ({ relatedTarget }) => relatedTarget || document.body.classList.remove("dropping"));
  listen("drop", (event) => {
    document.body.classList.remove("dropping");
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    if (!asking()) open(readFile(file));
  });
  listen("paste", (event) => {
    const [text, [file]] = [event.clipboardData.getData("text"), event.clipboardData.files];
    if (!(text || file) || asking() || event.target.matches("input:not([type=checkbox])")) return;
    // Otherwise the text would also be typed into the dialog.
    event.preventDefault();
    open(text ? readText(text) : readFile(file));
  });
}

function fileButton(read) {
  const input = h("input", { type: "file", hidden: true, onchange });
  function onchange() {
    const [file] = input.files;
    // Otherwise choosing the same file again, after editing it, would not be a change.
    input.value = "";
    if (file) read(file);
  }
  return [button("Open a file", () => input.click()), input];
}

function chooseDesign(openId) {
  function row({ id, draft, origin, saved }) {
    const title = draft.name ?? (origin?.file?.name || titleOf(draft));
    const about = `${counted(draft.moves.length, "move")} · ${WHEN.format(saved)}`;
    async function remove() {
      const warning = `“${title}” will be gone from this browser for good.`;
      if (!(await confirm("Delete this design?", warning, "Delete"))) return;
      discard(id);
      item.remove();
    }
    const item = h(
      "li",
      h("button.kept", { name: "id", value: id }, h("b", title), h("small", about)),
      id === openId
        ? h("span.quiet.small", "Open now")
        : set(button("Delete", remove, ".danger"), { "aria-label": `Delete ${title}` }),
    );
    return item;
  }
  const content = [
    h("p.quiet", "They are kept in this browser only. Export one to keep it anywhere else."),
    h("ul.designs", designs().map(row)),
  ];
  return ask("Your designs", content, null, ({ id }) => (id === openId ? undefined : load(id)));
}
