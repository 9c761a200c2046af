// The limits that a designer sets on a repair. They are kept in the server's terms, and shown in the chart's unit.

import { field, fill, h, select } from "../shell/dom.js";
import { percentRange } from "./figures.js";
import { isScore, scaleOf, unitOf } from "./units.js";

const BANDS = [
  [0.49, 0.51],
  [0.48, 0.52],
  [0.47, 0.53],
  [0.45, 0.55],
  [0.4, 0.6],
];

/** Whether each limit means anything for this draft. */
function applying(draft) {
  const unit = unitOf(draft);
  const hasFigures = unit !== "letters";
  return {
    win_rate: isScore(unit) || !hasFigures,
    max_margin: hasFigures,
    max_change: hasFigures,
    // Handicaps would turn multipliers into margins.
    method: hasFigures && !draft.multipliers,
    reversals: true,
  };
}

/** The draft's locks and limits as a request's `repair`, or undefined if it has none. */
export function limitsOf(draft) {
  const applies = applying(draft);
  const limits = Object.entries(draft.limits).filter(([name, value]) => applies[name] && value !== undefined);
  if (draft.locks.length) limits.push(["keep", draft.locks]);
  return limits.length ? Object.fromEntries(limits) : undefined;
}

export function limitsForm({ current, change }) {
  const put = (name, value) => change({ ...current(), limits: { ...current().limits, [name]: value } }, name);
  const controls = {
    win_rate: bandPicker((band) => put("win_rate", band)),
    max_margin: amountField(capScale, (margin) => put("max_margin", margin)),
    max_change: amountField(changeScale, (margin) => put("max_change", margin)),
    reversals: tick("No winner becomes the loser", false, (value) => put("reversals", value)),
    method: tick("Buff or nerf whole moves, not single pairs", "handicap", (value) => put("method", value)),
  };
  const fields = Object.values(controls).map((control) => control.element);
  const element = h("details.limits", { hidden: true }, h("summary", "Limits on the repair"), fields);

  function show(draft, report) {
    const applies = applying(draft);
    for (const [name, control] of Object.entries(controls)) {
      control.show(draft.limits[name], draft);
      control.element.hidden = !applies[name];
    }
    // A balanced chart may still have a pair to cap.
    element.hidden = !report || Boolean(draft.sides) || (report.balanced && !applies.max_margin);
    element.open ||= Boolean(limitsOf({ ...draft, locks: [] }));
  }

  return { element, show };
}

function bandPicker(put) {
  const choices = [["", "Exactly 50%"], ...BANDS.map((band) => [band.join(), `Within ${percentRange(...band)}`])];
  const picker = select({ onchange: () => put(BANDS[picker.selectedIndex - 1]) }, choices);
  function show(band) {
    picker.value = band?.join() ?? "";
  }
  return { element: field("Every move’s win rate", picker), show };
}

function capScale(draft) {
  const scale = { ...scaleOf(draft), unset: draft.limits.method ? "Any" : "As now, if that can be done" };
  if (draft.out_of) return { ...scale, name: "The highest score in any pair", min: scale.shown(0) };
  const name = draft.multipliers ? "The widest gap between a pair’s two cells" : "The widest margin in any pair";
  return { ...scale, name, min: 0 };
}

function changeScale(draft) {
  // A margin moves twice as far as either score.
  const factor = draft.out_of ? 2 : 1;
  const what = draft.multipliers ? "a pair’s gap" : "one cell";
  const convert = { shown: (margin) => margin / factor, meant: (amount) => amount * factor };
  return { name: `The most by which ${what} may change`, min: 0, max: scaleOf(draft).max, unset: "Any", ...convert };
}

function amountField(scaleFor, put) {
  let scale;
  const oninput = () => put(input.value && input.validity.valid ? scale.meant(input.valueAsNumber) : undefined);
  const input = h("input", { type: "number", step: "any", oninput });
  const label = field("", input);
  const refusal = h("p.refusal.small", { role: "status" });
  function show(margin, draft) {
    scale = scaleFor(draft);
    fill(label.firstChild, scale.name);
    Object.assign(input, { min: scale.min, max: scale.max, placeholder: scale.unset });
    const isRefused = margin === undefined && !input.validity.valid;
    if (document.activeElement !== input && !isRefused) input.value = margin === undefined ? "" : scale.shown(margin);
    fill(refusal, isRefused && `This limit is not used. Give a number from ${scale.min} to ${scale.max}.`);
  }
  return { element: h("div", label, refusal), show };
}

/** A box that gives its limit the value `ticked`. */
function tick(label, ticked, put) {
  const box = h("input", { type: "checkbox", onchange: () => put(box.checked ? ticked : undefined) });
  function show(value) {
    box.checked = value === ticked;
  }
  return { element: h("label.tick", box, label), show };
}
