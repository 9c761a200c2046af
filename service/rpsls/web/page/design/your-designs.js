// The list of the designs that this browser keeps.

import { ask, confirm } from "../shell/dialog.js";
import { button, fill, h, set } from "../shell/dom.js";
import { counted, listed } from "../shell/words.js";
import { namesOf, PLAIN_VERB } from "./draft.js";
import { labelsOf } from "./kinds.js";
import { designs, discard, load, whenEditedElsewhere } from "./library.js";

const WHEN = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });
const MOST_NAMED = 5;

/** Resolves to the design that is chosen, or to undefined if that is the one with `openId`. */
export async function chooseDesign(openId) {
  const list = h("ul.designs");
  const show = () => fill(list, designs().map(row));

  function row(design) {
    const { id, draft, saved } = design;
    const title = titleOf(design);
    async function remove() {
      const warning = `“${title}” will be gone from this browser for good.`;
      if (!(await confirm("Delete this design?", warning, "Delete"))) return;
      discard(id);
      show();
    }
    const size = counted(new Set(labelsOf(draft).flat()).size, "move");
    const [rule] = draft.rules;
    return h(
      "li",
      h(
        "button.kept",
        { name: "id", value: id },
        h("b", title),
        rule && h("small", `${rule.winner} ${rule.verb ?? PLAIN_VERB} ${rule.loser}`),
        h("small", `${size} · ${WHEN.format(saved)}`),
      ),
      id === openId
        ? h("span.quiet.small", "Open now")
        : set(button("Delete", remove, ".danger"), { "aria-label": `Delete ${title}` }),
    );
  }

  const shown = new AbortController();
  whenEditedElsewhere(show, shown.signal);
  const content = [h("p.quiet", "They are kept in this browser only. Export one to keep it anywhere else."), show()];
  const chosen = await ask("Your designs", content, null, ({ id }) => (id === openId ? undefined : load(id)));
  shown.abort();
  return chosen;
}

/** A design with no name goes by its file, its sides or its moves. */
function titleOf({ draft, origin }) {
  const names = namesOf(draft);
  const moves = names.length > MOST_NAMED ? `${names.slice(0, MOST_NAMED).join(", ")}…` : listed(names);
  const sides = draft.sides?.map((side) => side.name).join(" against ");
  return draft.name || origin?.file?.name || sides || moves || "An empty game";
}
