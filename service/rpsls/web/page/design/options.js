// The server's options for reading a file, each with the controls that set it. `questions.js` says what a question is.

import { field, h, select } from "../shell/dom.js";

const ROLES = {
  move: "A move",
  opponent: "Its opponent",
  winner: "The winner",
  loser: "The loser",
  result: "The move’s result",
  wins: "The move’s wins",
  losses: "The move’s losses",
  draws: "Draws",
  rate: "The move’s win rate",
  games: "Games played",
  weight: "The win’s weight",
  verb: "The verb",
};
const MEANINGS = {
  win: "A win",
  lose: "A loss",
  draw: "A tie",
  2: "Double damage (2×)",
  1: "Normal damage (1×)",
  0.5: "Half damage (½×)",
  0: "No damage (0×)",
};

// Cells with more values than this are figures, and not codes.
const MOST_CODES = 10;

const OPTIONS = {
  direction: oneOf("Who wins?", { beats: "The first beats the others", "loses-to": "The first loses to the others" }),
  scale: oneOf("What does the file hold?", {
    margin: "Rules, or margins such as +2",
    score: "Scores, such as 6 of 10",
    multiplier: "Multipliers, such as 2×",
    record: "Games that were played, or records such as 12-8",
  }),
  charset: oneOf(
    "How was the file saved?",
    {
      "windows-1252": "Western (Windows-1252)",
      "utf-16": "Unicode (UTF-16)",
      "windows-1250": "Central European (Windows-1250)",
      "windows-1251": "Cyrillic (Windows-1251)",
      gb18030: "Simplified Chinese (GB 18030)",
      big5: "Traditional Chinese (Big5)",
      cp932: "Japanese (Shift JIS)",
      cp949: "Korean (Windows-949)",
    },
    "Or the name of another encoding",
  ),
  format: oneOf("What kind of file is it?", {
    json: "JSON",
    yaml: "YAML",
    csv: "CSV",
    tsv: "TSV",
    xlsx: "A spreadsheet",
    markdown: "Markdown",
    sentences: "Sentences",
    dot: "Graphviz DOT",
    mermaid: "Mermaid",
  }),
  unlisted: oneOf("What of the pairs that it leaves out?", { tie: "They are ties", error: "They are mistakes" }),
  sides: oneOf("Are rows and columns different players?", {
    false: "No, both choose from the same moves",
    true: "Yes, such as a kicker and a keeper",
  }),
  unread: oneOf("What of the lines that were not read?", { skip: "Leave them out", error: "They are mistakes" }),
  key: oneOf("Which part lists each move’s opponents?", null, "Or another part"),
  set: oneOf("Which game do you want?", null, "Or another game"),
  columns: { title: "What is in each column?", controls: columnPickers, answer: columnsFrom, said: columnsSaid },
  codes: { title: "What does each cell mean?", controls: codePickers, answer: codesFrom, said: codesSaid },
  min_games: {
    title: "How many games does a move need?",
    controls: ({ value }) =>
      field("Fewest games", h("input", { name: "games", type: "number", min: 1, value, required: true })),
    answer: (fields) => fields.games,
    said: (value) => `At least ${value}`,
  },
};

/** `{title, controls(question), answer(fields, question), said(value)}`, or undefined for what is not an option. */
export const optionNamed = (name) => (Object.hasOwn(OPTIONS, name) ? OPTIONS[name] : undefined);

/** The questions that a designer may take up unasked, as far as the file has choices for them. */
export const offeredQuestions = (choices) =>
  [
    {
      option: "columns",
      label: "Pick the columns",
      message: "Leave out any that are not about the games.",
      most: Infinity,
    },
    {
      option: "codes",
      label: "Say what the cells mean",
      message: "Each is a move’s result against an opponent.",
      most: MOST_CODES,
    },
  ].flatMap((question) => (choices[question.option]?.length <= question.most ? { ...question, choices } : []));

// From the first sentence or clause that says to set an option, to the end.
const AN_OPTION = `(${Object.keys(OPTIONS).join("|")}) .*`;
const SENTENCE_OF_ADVICE = new RegExp(`(?<=[.?]) (If [^.]*, set|Set|Give) ${AN_OPTION}`, "s");
const CLAUSE_OF_ADVICE = new RegExp(`,? or set ${AN_OPTION}`, "s");

/** A refusal of the server's, less its advice on which option to send. The page has controls for that. */
export const withoutAdvice = (message) => message.replace(SENTENCE_OF_ADVICE, "").replace(CLAUSE_OF_ADVICE, ".");

/** Without `labels`, the answers are the file's own choices. */
function oneOf(title, labels, other) {
  function controls({ option, choices, value }) {
    const radio = ([answer, label]) =>
      h("label", h("input", { type: "radio", name: "answer", value: answer, checked: answer === value }), label);
    const answers = labels ? Object.entries(labels) : (choices[option] ?? []).map((choice) => [choice, choice]);
    return [
      h("div.answers", answers.map(radio)),
      other && field(other, h("input", { name: "other", autocomplete: "off" })),
    ];
  }
  function answer(fields) {
    if (!fields.other && !fields.answer) throw new Error("Choose an answer.");
    return fields.other || fields.answer;
  }
  return { title, controls, answer, said: (value) => labels?.[value] ?? value };
}

function pickers(choices = [], meanings, chosen) {
  const picker = (choice, n) =>
    h("label", h("span", choice || "An empty cell"), select({ name: `pick${n}` }, meanings, chosen(choice)));
  return h("div.pickers", choices.map(picker));
}

/** `[choice, meaning]` for each choice that was given a meaning. */
function picked(fields, choices = []) {
  const pairs = choices.map((choice, n) => [choice, fields[`pick${n}`]]).filter(([, meaning]) => meaning);
  if (!pairs.length) throw new Error("Choose what they mean.");
  return pairs;
}

function columnPickers({ choices, value }) {
  const roles = new Map(parsed(ROLE_AND_HEADING, value).map(([role, heading]) => [heading, role]));
  return pickers(choices.columns, [["", "Not used"], ...Object.entries(ROLES)], (heading) => roles.get(heading));
}

function columnsFrom(fields, { choices }) {
  const pairs = picked(fields, choices.columns).map((pair) => pair.toReversed());
  const [repeated] = pairs.find(([role], n) => pairs.findIndex(([other]) => other === role) < n) ?? [];
  if (repeated) throw new Error(`Only one column can be “${ROLES[repeated]}”.`);
  return written(pairs);
}

function columnsSaid(value) {
  return parsed(ROLE_AND_HEADING, value)
    .map(([role, heading]) => `${heading}: ${ROLES[role].toLowerCase()}`)
    .join("; ");
}

function codePickers({ choices, value }) {
  const meanings = new Map(parsed(CODE_AND_MEANING, value));
  // An object puts its whole-number keys first.
  const usual = ["win", "lose", "draw", "2", "1", "0.5", "0"];
  const offered = [...new Set([...usual, ...meanings.values()])].map((each) => [each, MEANINGS[each] ?? each]);
  return pickers(choices.codes, [["", "As written"], ...offered], (code) => meanings.get(code));
}

function codesFrom(fields, { choices }) {
  return written(picked(fields, choices.codes));
}

function codesSaid(value) {
  return parsed(CODE_AND_MEANING, value)
    .map(([code, meaning]) => `${code}: ${MEANINGS[meaning]?.toLowerCase() ?? meaning}`)
    .join("; ");
}

const written = (pairs) => pairs.map((pair) => pair.join("=")).join(",");

// Nothing is escaped, so a heading or a code may hold commas and equals signs.
const ROLE = `(${Object.keys(ROLES).join("|")})=`;
const ROLE_AND_HEADING = new RegExp(`${ROLE}(.*?)(?=,${ROLE}|$)`, "g");
const CODE_AND_MEANING = /(.*?)=([^=,]+)(?:,|$)/g;

const parsed = (entry, value = "") => Array.from(value.matchAll(entry), ([, first, second]) => [first, second]);
