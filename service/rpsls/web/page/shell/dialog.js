import { button, form, h, set } from "./dom.js";

/**
 * Shows a form in a modal dialog, and resolves to what `accept` makes of its fields, or to undefined if it is
 * cancelled. If `accept` throws, the dialog says why and stays open.
 */
export function ask(title, content, actions, accept = (fields) => fields) {
  let answer;
  async function submit(fields) {
    try {
      answer = await accept(fields);
      dialog.close();
    } catch (error) {
      refusal.textContent = error.message;
    }
  }
  const refusal = h("p.refusal", { role: "alert" });
  const cancel = button(actions ? "Cancel" : "Close", () => dialog.close());
  const body = form(submit, h("h2", title), content, refusal, h("div.actions", actions, cancel));
  const dialog = h("dialog", { "aria-label": title }, body);
  return showModal(dialog).then(() => answer);
}

/** Asks before something that cannot be undone, and resolves to whether to go on. `signal` withdraws the question. */
export function confirm(title, text, action, { back = "Go back", kind = ".danger", signal } = {}) {
  const ways = [
    button(action, () => dialog.close("yes"), kind),
    set(
      button(back, () => dialog.close()),
      { autofocus: true },
    ),
  ];
  const dialog = h("dialog", { "aria-label": title }, h("form", h("h2", title), h("p", text), h("div.actions", ways)));
  signal?.addEventListener("abort", () => dialog.close());
  return showModal(dialog).then(() => dialog.returnValue === "yes");
}

function showModal(dialog) {
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", resolve)).then(() => dialog.remove());
}
