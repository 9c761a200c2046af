// The draft as the server draws it.

import { h, set } from "../shell/dom.js";
import { send } from "../shell/service.js";
import { ruleSetOf } from "./draft.js";
import { canBeSent } from "./kinds.js";
import { limitsOf } from "./limits.js";

export function picture() {
  const image = h("img.picture");
  const element = h("section.card", { "aria-label": "Picture", hidden: true }, image);

  async function show(draft, signal) {
    // The report says why, if the server cannot be reached.
    const drawn = canBeSent(draft) && (await draw(draft, signal).catch(() => null));
    if (signal.aborted) return;
    element.hidden = !drawn;
    if (!drawn) return;
    const old = image.src;
    set(image, { src: URL.createObjectURL(drawn), alt: `${draft.name ?? "The game"} as a picture` });
    await image.decode().catch(() => {});
    URL.revokeObjectURL(old);
  }

  return { element, show };
}

async function draw(draft, signal) {
  // The picture's repair knows nothing of locks and limits, and would be at odds with the report's.
  const plain = Boolean(limitsOf(draft));
  const body = { rule_set: ruleSetOf(draft), format: "svg", plain, multipliers: draft.multipliers };
  return (await send("POST", "v1/export", body, signal)).blob();
}
