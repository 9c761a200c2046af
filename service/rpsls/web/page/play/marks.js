// What this browser was able to check of a round, said as plainly as it can be.

import { h } from "../shell/dom.js";
import { shield } from "./emblems.js";
import { SIDES } from "./wording.js";

const OPENED = "Both moves match their commitments, and the outcome follows from the rules.";

/**
 * `{kind, summary, detail}`. `opens` is whether the round is consistent, and `witnessed` whether the reader's seat saw
 * the other's commitment before it gave up its own move.
 */
export function checkOf(round, side, { opens, witnessed }) {
  const check = (kind, summary, detail) => ({ kind, summary: `Round ${round.round} ${summary}`, detail });
  if (!opens) return check("failed", "failed this browser's check", "Its moves, commitments and outcome do not agree.");
  if (witnessed) {
    return check("verified", "verified by this browser", `${OPENED} Your opponent was bound before your move left it.`);
  }
  if ((side ? [side] : SIDES).some((seat) => round[seat].held)) {
    const held = side ? "your move" : "a move";
    const trust = `The server had ${held} before both were locked in, and was trusted to keep it secret.`;
    return check("checked", `checked; server held ${held}`, `${OPENED} ${trust}`);
  }
  const late = `${OPENED} This browser has no record of when the commitments were made.`;
  return side ? check("checked", "checked afterwards", late) : check("verified", "verified by this browser", late);
}

const LABELS = { verified: "Verified", checked: "Checked", failed: "Failed" };

export const mark = ({ kind }, words = LABELS[kind]) => h(`span.mark.${kind}`, kind === "verified" && shield(), words);
