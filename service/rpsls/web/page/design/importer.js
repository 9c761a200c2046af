// Reading a rules file. The server reads it, and asks when a file can be read in more than one way.

import { ask } from "../shell/dialog.js";
import { button, field, h } from "../shell/dom.js";
import { call } from "../shell/service.js";

const EXAMPLE = "Fire burns Grass\nGrass drinks Water\nWater douses Fire";

// The answers to each question. Those for `key` and `set` are in the file, and the question quotes them.
const ANSWERS = {
  direction: { beats: "The first beats the others", "loses-to": "The first loses to the others" },
  scale: { margin: "Margins, such as +2", score: "Scores, such as 6 of 10", multiplier: "Multipliers, such as 2×" },
  charset: { "windows-1252": "Western (Windows-1252)", "utf-16": "Unicode (UTF-16)" },
  format: {
    json: "JSON",
    yaml: "YAML",
    csv: "CSV",
    tsv: "TSV",
    markdown: "Markdown",
    sentences: "Sentences",
    dot: "DOT",
  },
  unlisted: { tie: "They are ties", error: "They are mistakes" },
  key: {},
  set: {},
};
const OPEN_ENDED = ["charset", "key", "set"];

/** Resolves to the server's reading of a file or a text, or to undefined if a question goes unanswered. */
export async function readRules(file, options = {}) {
  try {
    return await call("POST", `v1/import?${new URLSearchParams(options)}`, new Blob([file]));
  } catch (error) {
    if (!Object.hasOwn(ANSWERS, error.field)) throw error;
    const answer = await question(error);
    return answer && readRules(file, { ...options, [error.field]: answer });
  }
}

/** Lets the user paste text or choose a file, and resolves as `readRules` does. */
export function askForRules() {
  const text = h("textarea", { name: "text", rows: 9, required: true, placeholder: EXAMPLE, spellcheck: "false" });
  const content = [
    h("p.quiet", "Sentences, a chart from a spreadsheet, JSON, YAML, CSV, Markdown or Graphviz DOT."),
    field("Rules", text),
  ];
  return ask("Paste rules", content, h("button.primary", "Read"), (fields) => readRules(fields.text));
}

export function fileButton(read) {
  const input = h("input", { type: "file", hidden: true, onchange });
  function onchange() {
    const [file] = input.files;
    // Otherwise choosing the same file again, after editing it, would not be a change.
    input.value = "";
    if (file) read(file);
  }
  return [button("Open a file", () => input.click()), input];
}

async function question({ field: option, message: detail }) {
  const answers = Object.entries(ANSWERS[option]);
  const offered = answers.length ? answers : quotedAfter(option, detail).map((text) => [text, text]);
  const open = OPEN_ENDED.includes(option);
  const content = [
    h("p", detail),
    h(
      "div.answers",
      offered.map(([value, label]) =>
        h("label", h("input", { type: "radio", name: "answer", value, required: !open }), label),
      ),
    ),
    open && field(`Or another ${option}`, h("input", { name: "other", autocomplete: "off" })),
  ];
  return ask("How should this be read?", content, h("button.primary", "Continue"), ({ answer, other }) => {
    if (!other && !answer) throw new Error("Choose an answer.");
    return other || answer;
  });
}

function quotedAfter(option, detail) {
  const [, choices = ""] = detail.match(new RegExp(`(?:Set|Give) ${option} (?:to|as) (.*)`)) ?? [];
  return Array.from(choices.matchAll(/"([^"]+)"/g), ([, text]) => text);
}
