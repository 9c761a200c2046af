// A link to a design names a game that the server stores. A rule set holds only margins, so multipliers go in the link.

import { call } from "../shell/service.js";
import { draftOf } from "./draft.js";
import { newDesign } from "./library.js";
import { fit } from "./multipliers.js";

export function designAddress(id, { multipliers }) {
  return `design&rules=${id}${multipliers ? `&multipliers=${multipliers.join(";")}` : ""}`;
}

/** A new design from a preset, or from a game that the server stores. `written` are a link's multipliers. */
export async function designFrom(id, written) {
  const { rule_set: ruleSet } = await call("GET", `v1/rule-sets/${encodeURIComponent(id)}`);
  const multipliers = written?.split(";").map((row) => row.split(",").map((cell) => Number.parseFloat(cell)));
  if (multipliers && !fit(draftOf(ruleSet), multipliers))
    throw new Error("This link’s multipliers are not those of its game. The link may be incomplete.");
  return newDesign(draftOf(ruleSet, multipliers), { ruleSet, multipliers });
}
