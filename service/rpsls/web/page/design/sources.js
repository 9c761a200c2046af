// The ways to get another design on the screen. `open` takes a function that gives a design or undefined, in time.

import { button, form, h, select, set } from "../shell/dom.js";
import { draftOf } from "./draft.js";
import { openFile, readText } from "./importer.js";
import { newDesign } from "./library.js";
import { designFrom } from "./links.js";
import { blankSides } from "./two-sides.js";
import { chooseDesign } from "./your-designs.js";

export function sourceButtons(presets, open, openId) {
  const choices = presets.map(({ preset, name }) => [preset, name]);
  const picker = select({ name: "preset", "aria-label": "Preset" }, choices);
  return [
    button("New game", () => open(() => newDesign(draftOf()))),
    button("New two-sided game", () => open(() => newDesign(blankSides()))),
    fileButton((file) => open((signal) => openFile(file, signal))),
    button("Paste rules", () => open(() => readText())),
    button("Your designs", () => open(() => chooseDesign(openId()))),
    set(
      form(({ preset }) => open(() => designFrom(preset)), picker, h("button", "Load")),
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
    if (!asking()) open((signal) => openFile(file, signal));
  });
  listen("paste", (event) => {
    const [text, [file]] = [event.clipboardData.getData("text"), event.clipboardData.files];
    if (!(text || file) || asking() || event.target.matches("input:not([type=checkbox])")) return;
    // Otherwise the text would also be typed into the dialog.
    event.preventDefault();
    open((signal) => (text ? readText(text) : openFile(file, signal)));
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
