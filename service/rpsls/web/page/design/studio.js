// The Design view: the draft's chart on one side, and what the server makes of it on the other.

import { button, fill, h, set } from "../shell/dom.js";
import { announce, dismiss } from "../shell/notices.js";
import { call } from "../shell/service.js";
import { decide, isWeighted, missingTied, reversed } from "./draft.js";
import { exportForm, picture } from "./exporter.js";
import { grid } from "./grid.js";
import * as history from "./history.js";
import { editMove, nameInput } from "./move.js";
import { findingsOf, optimalPlayOf, repairOf, verdictOf } from "./report.js";
import { constructions, moveAdder, sources } from "./tools.js";

// A burst of clicks costs one analysis.
const PAUSE_MS = 150;

export async function studio(signal) {
  const { presets } = await call("GET", "v1/rule-sets");
  if (!history.current()) history.record((await call("GET", "v1/rule-sets/rpsls")).rule_set);

  const { current } = history;
  const editor = { current, change, take };
  const chart = grid({ decide: (...decision) => change(decide(current(), ...decision)), edit });
  const drawing = picture();
  const name = label("name", "Name of the game", { class: "title" });
  const credit = label("credit", "Who made it", { class: "credit", maxlength: 256 });
  // On a phone the verdict is out of sight of the grid.
  const glance = h("b.glance", { "aria-hidden": true });
  const undo = button("Undo", () => travel(history.undo));
  const redo = button("Redo", () => travel(history.redo));
  const play = button("Play this game", playIt, ".primary");
  const reading = h("div.reading");
  const verdict = h("div.verdict", { tabindex: -1 });
  const advice = h("div.advice");
  const optimal = h("div");
  const results = h(
    "div.results",
    h("section.card", verdict, advice, h("div.actions", play, exportForm(current))),
    h("section.card", h("h2", "Optimal play"), optimal),
  );
  let analysis = new AbortController();

  function change(draft) {
    history.record(draft);
    refresh();
  }

  function travel(step) {
    step();
    refresh();
  }

  async function take(underWay) {
    fill(reading, h("p", "Reading the rules…"));
    const read = await underWay.finally(() => fill(reading));
    if (!read) return;
    history.record(read.report.rule_set);
    refresh(read.report);
    // A balanced game read backwards is still balanced, so only its designer can tell.
    fill(
      reading,
      h("p", read.read_as),
      button("Swap winners and losers", () => mend(reversed(current()))),
    );
    announce(read.read_as);
  }

  /** For a button that the change will take away. */
  function mend(draft) {
    change(draft);
    verdict.focus({ preventScroll: true });
  }

  function label(part, placeholder, attributes) {
    const onchange = ({ target }) => change({ ...current(), [part]: target.value.trim() || null });
    return nameInput({ name: part, required: false, placeholder, "aria-label": placeholder, onchange, ...attributes });
  }

  async function edit(i) {
    const edited = await editMove(current(), i);
    if (edited) change(edited);
    chart.focus();
  }

  async function playIt() {
    location.hash = `rules=${(await call("POST", "v1/rule-sets", current())).id}`;
  }

  /** An imported file comes with its report, whose locations are that file's lines and cells. */
  async function refresh(imported) {
    const draft = current();
    dismiss();
    fill(reading);
    chart.show(draft);
    [name.value, credit.value] = [draft.name ?? "", draft.credit ?? ""];
    set(undo, { "aria-disabled": !history.canUndo() });
    set(redo, { "aria-disabled": !history.canRedo() });
    analysis.abort();
    analysis = new AbortController();
    const wanted = analysis.signal;
    awaiting(true);
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    try {
      show(imported ?? (await call("POST", "v1/validate", { rule_set: draft }, wanted)), wanted, Boolean(imported));
      await drawing.show(draft, wanted);
    } catch (error) {
      if (wanted.aborted) return;
      headline("bad", "Not analysed", error.message);
      fill(
        advice,
        button("Try again", () => refresh()),
      );
      fill(optimal);
      drawing.element.hidden = true;
      awaiting(false);
    }
  }

  function show(report, wanted, located) {
    wanted.throwIfAborted();
    const missing = report.findings.some(({ code }) => code === "missing-pair");
    const weighted = isWeighted(report.rule_set);
    headline(...verdictOf(report));
    fill(
      advice,
      findingsOf(report, { located }),
      missing && button("Make undecided pairs ties", () => mend(missingTied(current()))),
      repairOf(report, mend),
      weighted && h("p.quiet", "Matches count rounds, so a game with unequal weights cannot be played here."),
    );
    fill(optimal, optimalPlayOf(report));
    play.disabled = !report.valid || weighted;
    awaiting(false);
  }

  // An old repair would undo the newest edit.
  function awaiting(busy) {
    set(results, { "aria-busy": busy });
    advice.inert = busy;
  }

  function headline(tone, title, reason) {
    fill(set(glance, { "data-tone": tone }), title);
    fill(set(verdict, { "data-tone": tone }), h("h2", title), h("p", reason));
    announce(`${title}. ${reason}`);
  }

  refresh();
  signal.addEventListener("abort", () => analysis.abort());
  return h(
    "div.studio",
    h(
      "header.heading",
      h(
        "div",
        h("h1", "Design a game"),
        h("p.quiet", "Click a cell to change who wins, or drop a rules file anywhere."),
      ),
      h("div.actions", sources(presets, editor, signal)),
    ),
    h(
      "section.card.editor",
      { "aria-label": "Rules" },
      h("div.actions", h("div.labels", name, credit), glance, undo, redo),
      reading,
      chart.element,
      h("div.actions", moveAdder(editor), constructions(editor)),
      h(
        "p.quiet.small",
        "Each row is a move: it wins (W), loses (L) or ties (T). Arrow keys and those letters work too. Click a name to rename, reword or remove the move.",
      ),
    ),
    results,
    h("section.card.drawing", { "aria-label": "Picture" }, drawing.element),
  );
}
