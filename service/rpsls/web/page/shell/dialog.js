import { button, form, h } from "./dom.js";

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
  const cancel = button("Cancel", () => dialog.close());
  const body = form(submit, h("h2", title), content, refusal, h("div.actions", actions, cancel));
  const dialog = h("dialog", { "aria-label": title }, body);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(answer);
    });
  });
}
