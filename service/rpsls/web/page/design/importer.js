// Reading a rules file. The server reads it, and asks when a file can be read in more than one way.
//
// Each way in resolves to a new design, or to undefined if a question goes unanswered.

import { ask } from "../shell/dialog.js";
import { field, h } from "../shell/dom.js";
import { tab } from "../shell/memory.js";
import { call } from "../shell/service.js";
import { draftOf } from "./draft.js";
import { newDesign } from "./library.js";
import { optionNamed, withoutAdvice } from "./options.js";
import { askAbout } from "./questions.js";
import { withoutDoubtful } from "./two-sides.js";

const EXAMPLE = "Fire burns Grass\nGrass drinks Water\nWater douses Fire";
const UNREAD_TEXT = "design-pasted";

/** `signal` says that the file is no longer wanted, so that nothing is asked or said about it. */
export const openFile = (file, signal) => readFile(file, {}, null, signal);

/** `answered` is the option whose dialog is still on the screen, and so can show why the answer will not do. */
async function readFile(file, options = {}, answered = null, signal = null) {
  try {
    return await designOf(await call("POST", `v1/import?${new URLSearchParams(options)}`, file), file, options);
  } catch ({ code, field: option, message: detail, choices, readings }) {
    if (signal?.aborted) return;
    const message = withoutAdvice(detail);
    // A file that is unreadable as what it seems to be is seldom another format.
    const answerMayHelp = optionNamed(option) && (option !== "format" || code === "ambiguous-file");
    if (!answerMayHelp || (option === answered && !readings?.length)) throw new Error(message);
    return askAbout({ option, message, choices, readings }, options, readFile.bind(null, file));
  }
}

/** Asks one question again about the file that a design came from. */
export function readAgain({ file: { name, base64 }, reading }, question) {
  if (base64 === undefined) throw new Error("The file was too large for this browser to keep. Open it again.");
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return askAbout(question, reading.options, readFile.bind(null, new File([bytes], name)));
}

/** Shows the text before it is read. Text that was not read is there again the next time. */
export async function readText(text = tab.get(UNREAD_TEXT)) {
  const area = h(
    "textarea",
    { name: "text", rows: 9, required: true, placeholder: EXAMPLE, spellcheck: "false" },
    text,
  );
  const content = [
    h("p.quiet", "Sentences, a chart or results from a spreadsheet, JSON, YAML, CSV, Markdown, DOT or Mermaid."),
    field("Rules", area),
    h("p.quiet.small", "They open as a new design. The present one stays under “Your designs”."),
  ];
  const design = await ask("Paste rules", content, h("button.primary", "Read"), async (fields) => {
    const read = await readFile(new File([fields.text], ""));
    if (!read) throw new Error("The text cannot be read without an answer.");
    return read;
  });
  if (design) tab.drop(UNREAD_TEXT);
  else tab.put(UNREAD_TEXT, area.value);
  return design;
}

async function designOf({ read_as: readAs, assumed, choices, multipliers, estimate, report }, file, options) {
  const { rule_set: understood, findings, skipped } = report;
  const ruleSet = understood.sides ? withoutDoubtful(understood, findings) : understood;
  return newDesign(draftOf(ruleSet, multipliers), {
    ruleSet,
    multipliers,
    file: { name: file.name, base64: await base64Of(file) },
    reading: { readAs, assumed, options, choices, estimate, findings, skipped },
  });
}

function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",").at(-1));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
