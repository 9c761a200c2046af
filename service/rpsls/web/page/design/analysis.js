// The cards that hold the server's report on a draft, and the ways to use the draft.

import { button, fill, h, set } from "../shell/dom.js";
import { announce } from "../shell/notices.js";
import { call } from "../shell/service.js";
import { ruleSetOf } from "./draft.js";
import { exportForm, share, store } from "./exporter.js";
import { findingList, findingsOf } from "./findings.js";
import { canBeSent, hasEnoughMoves, kindOf, openPayoffs } from "./kinds.js";
import { limitsForm, limitsOf } from "./limits.js";
import { optimalPlayOf } from "./optimal-play.js";
import { repairOf } from "./repair.js";
import { tooFewMoves, unfinished, verdictOf } from "./verdict.js";

export function analysis(editor, origin) {
  const { current, change } = editor;
  // On a phone the verdict is out of sight of the grid.
  const glance = h("b.glance", { "aria-hidden": true });
  const verdict = h("div.verdict", { tabindex: -1 });
  const advice = h("div.advice");
  const limits = limitsForm(editor);
  const play = button("Play this game", playIt, ".primary");
  const link = button("Copy link", () => share(current()));
  const optimal = h("section.card");
  const element = h(
    "div.results",
    h("section.card", verdict, advice, limits.element, h("div.actions", play, link, exportForm(current))),
    optimal,
  );

  async function playIt() {
    location.hash = `rules=${await store(current())}`;
  }

  /** For a button that the change will take away. */
  function mend(edit) {
    change(edit(current()));
    verdict.focus({ preventScroll: true });
  }

  /** Resolves to whether the draft was analysed. */
  async function show(draft, signal, retry) {
    if (!canBeSent(draft)) {
      presentUnfinished(draft);
      return true;
    }
    const body = { rule_set: ruleSetOf(draft), multipliers: draft.multipliers, repair: limitsOf(draft) };
    try {
      const report = await call("POST", "v1/validate", body, signal);
      signal.throwIfAborted();
      present(draft, verdictOf(report, draft), adviceOn(report, draft), report);
      return true;
    } catch (error) {
      if (!signal.aborted) present(draft, ["bad", "Not analysed", error.message], button("Try again", retry));
      return false;
    }
  }

  function presentUnfinished(draft) {
    if (!hasEnoughMoves(draft)) return present(draft, tooFewMoves(draft));
    const finding = ([first, second]) => ({ severity: "error", message: `Nothing decides ${first} against ${second}` });
    const findings = openPayoffs(draft).map(finding);
    present(draft, unfinished(findings.length, draft), [findingList("Findings", findings), tieButton(draft)]);
  }

  const tieButton = (draft) => button("Make undecided pairs ties", () => mend(kindOf(draft).missingTied));

  function adviceOn(report, draft) {
    const isUnfinished = report.findings.some(({ code }) => code === "missing-pair");
    return [
      origin?.reading?.estimate?.games > 0 &&
        h("p.quiet", "What follows takes the chart as exact, however few its games. “Win rates” allows for luck."),
      findingsOf(report, draft, origin?.reading?.findings ?? []),
      isUnfinished && tieButton(draft),
      !draft.sides && repairOf(report.repair, draft, mend),
    ];
  }

  function present(draft, [tone, title, reason], hints, report) {
    fill(set(glance, { "data-tone": tone }), title);
    fill(set(verdict, { "data-tone": tone }), h("h2", title), h("p", reason));
    announce(`${title}. ${reason}`);
    fill(advice, hints);
    limits.show(draft, report);
    fill(optimal, report && [h("h2", "Optimal play"), optimalPlayOf(report, draft)]).hidden = !report;
    link.disabled = !report?.valid;
    play.disabled = !report?.valid;
    setBusy(false);
  }

  // An old repair would undo the newest edit.
  function setBusy(busy) {
    set(element, { "aria-busy": busy });
    advice.inert = busy;
  }

  return { element, glance, show, wait: () => setBusy(true) };
}
