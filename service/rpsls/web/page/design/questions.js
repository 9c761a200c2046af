// The dialogs that ask how a file is to be read. Each calls `read(options)` with an answer, and resolves as that does.
//
// A question is `{option, message, choices, readings, value}`. `choices` has what the file offers for each option, such
// as its headings for `columns`. `readings` are whole answers, if the server has any. `value` is the present answer.

import { ask } from "../shell/dialog.js";
import { h } from "../shell/dom.js";
import { offeredQuestions, optionNamed } from "./options.js";

// Each of these decides what the ones after it, and all other options, are about.
const FIRST_OPTIONS = ["charset", "format", "set"];
// The questions that may be answered with pickers, if no reading is right. A chart's numbers may be codes.
const PICKED_BY = { columns: "columns", codes: "codes", scale: "codes" };

/** `options` are the answers so far. */
export const askAbout = (question, options, read) =>
  (question.readings?.length ? chooseReading : setOption)(question, options, read);

function chooseReading({ option, message, choices, readings }, options, read) {
  const { title, said } = optionNamed(option);
  const choice = ({ options: whole, example, description }, n) =>
    h(
      "label",
      h("input", { type: "radio", name: "reading", value: n, required: true, checked: readings.length === 1 }),
      h(
        "span",
        example && h("b", example),
        h("small", description),
        PICKED_BY[option] === option && h("small", said(whole[option] ?? "")),
      ),
    );
  const instead = offeredQuestions(choices).find((question) => question.option === PICKED_BY[option]);
  const actions = [
    h("button.primary", "Continue"),
    instead && h("button", { name: "instead", value: "yes", formnovalidate: true }, instead.label),
  ];
  const content = [
    h("p", message),
    readings.length > 1 && h("p.quiet", "Choose the reading whose example is right."),
    h("div.answers", readings.map(choice)),
  ];
  return ask(title, content, actions, (fields) =>
    fields.instead ? setOption(instead, options, read) : read(readings[fields.reading].options),
  );
}

function setOption(question, options, read) {
  const { option, message } = question;
  const { title, controls, answer } = optionNamed(option);
  const earlier = FIRST_OPTIONS.slice(0, FIRST_OPTIONS.indexOf(option));
  const stays = ([name]) => !FIRST_OPTIONS.includes(option) || earlier.includes(name);
  const others = Object.fromEntries(Object.entries(options).filter(stays));
  const accept = (fields) => read({ ...others, [option]: answer(fields, question) }, option);
  return ask(title, [message && h("p", message), controls(question)], h("button.primary", "Continue"), accept);
}
