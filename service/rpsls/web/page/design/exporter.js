// The draft as a picture, and as a file to keep.

import { form, h, select, set } from "../shell/dom.js";
import { send } from "../shell/service.js";
import { titleOf } from "../shell/words.js";

const FORMATS = [
  ["json", "JSON"],
  ["yaml", "YAML"],
  ["csv", "CSV chart"],
  ["markdown", "Markdown"],
  ["sentences", "Sentences"],
  ["dot", "Graphviz DOT"],
  ["svg", "SVG picture"],
];

export function picture() {
  const element = h("img.picture", { hidden: true });
  async function show(draft, signal) {
    const reply = await send("POST", "v1/export", { rule_set: draft, format: "svg" }, signal);
    const blob = await reply.blob();
    const old = element.src;
    set(element, { src: URL.createObjectURL(blob), alt: `${titleOf(draft)}: the chart as a picture`, hidden: false });
    element
      .decode()
      .catch(() => {})
      .then(() => URL.revokeObjectURL(old));
  }
  return { element, show };
}

export function exportForm(current) {
  async function download({ format }) {
    const reply = await send("POST", "v1/export", { rule_set: current(), format });
    const [, name] = reply.headers.get("content-disposition").match(/filename\*=UTF-8''(.*)/);
    const href = URL.createObjectURL(await reply.blob());
    h("a", { href, download: decodeURIComponent(name) }).click();
    // The browser reads the address some time after the click.
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  return set(
    form(download, select({ name: "format", "aria-label": "Export format" }, FORMATS), h("button", "Export")),
    { class: "joined" },
  );
}
