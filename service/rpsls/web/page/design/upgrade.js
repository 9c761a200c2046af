// Designs as earlier releases kept them. Those of 1.1.0 have no `format`, and those of 1.0.0 are only a rule set.

import { withoutAdvice } from "./options.js";

export const FORMAT = 2;

/** An origin is written once, so it may be older than its draft. */
export function upgraded(design, origin) {
  const draft = design.format ? design.draft : upgradedDraft(design.draft);
  return { ...design, draft, origin: !origin || origin.format ? origin : upgradedOrigin(origin) };
}

function upgradedDraft({ outOf, limits, ...draft }) {
  const reversals = limits.reversals === false ? false : undefined;
  return { ...draft, out_of: outOf, multipliers: null, limits: { ...limits, reversals } };
}

function upgradedOrigin(origin) {
  if (!origin.reading) return origin;
  const { answered, assumed, findings, ...reading } = origin.reading;
  const plain = (each) => ({ ...each, message: withoutAdvice(each.message) });
  return {
    ...origin,
    reading: {
      ...reading,
      options: Object.fromEntries(answered.map(({ option, value }) => [option, value])),
      assumed: assumed.map(plain),
      findings: findings.map(plain),
    },
  };
}
