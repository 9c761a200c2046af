// Reading a rules file. The server reads it, and asks when a file can be read in more than one way.
//
// Each way in resolves to a new design, or to undefined if a question goes unanswered.

import { ask } from "../shell/dialog.js";
import { field, h } from "../shell/dom.js";
import { tab } from "../shell/memory.js";
import { call } from "../shell/service.js";
import { draftOf } from "./draft.js";
import { newDesign } from "./library.js";
import { offeredQuestions, optionNamed, withoutAdvice } from "./questions.js";

const EXAMPLE = "Fire burns Grass\nGrass drinks Water\nWater douses Fire";
const UNREAD_TEXT = "design-pasted";

/** `answered` are the questions that have a value by now. The last of them is still on the screen. */
export async function readFile(file, answered = []) {
  const options = new URLSearchParams(answered.map(({ option, value }) => [option, value]));
  try {
    return await designOf(await call("POST", `v1/import?${options}`, file), file, answered);
  } catch ({ code, field: option, message, choices }) {
    // A file that is unreadable as what it seems to be is seldom another format.
    const answerMayHelp = optionNamed(option) && (option !== "format" || code === "ambiguous-file");
    if (!answerMayHelp || option === answered.at(-1)?.option) throw new Error(withoutAdvice(message));
    return askAbout(file, answered, { option, message, choices });
  }
}

/** Asks one question again about the file that a design came from. */
export function readAgain({ file: { name, base64 }, reading }, question) {
  if (base64 === undefined) throw new Error("The file was too large for this browser to keep. Open it again.");
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return askAbout(new File([bytes], name), reading.answered, question);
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

function askAbout(file, answered, question) {
  const { title, controls, answer } = optionNamed(question.option);
  const others = answered.filter(({ option }) => option !== question.option);
  const content = [h("p", withoutAdvice(question.message)), controls(question)];
  // A chart's numbers may be codes, and on no scale at all.
  const instead =
    question.option === "scale" && offeredQuestions(question.choices).find(({ option }) => option === "codes");
  const actions = [
    h("button.primary", "Continue"),
    instead && h("button", { name: "instead", value: "yes" }, instead.label),
  ];
  return ask(title, content, actions, (fields) =>
    fields.instead
      ? askAbout(file, others, instead)
      : readFile(file, [...others, { ...question, value: answer(fields, question) }]),
  );
}

async function designOf({ read_as: readAs, assumed, choices, out_of: outOf, estimate, report }, file, answered) {
  const { rule_set: ruleSet, findings, skipped } = report;
  return newDesign(draftOf(ruleSet, outOf), {
    ruleSet,
    file: { name: file.name, base64: await base64Of(file) },
    reading: { readAs, assumed, answered, choices, estimate, findings, skipped },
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
