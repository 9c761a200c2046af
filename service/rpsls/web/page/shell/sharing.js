// A link for the user to pass on.

import { button, field, h, set } from "./dom.js";
import { announce } from "./notices.js";

/** The link in a box, with a Copy button. `kind` is that button's class. */
export function linkField(label, link, kind = "") {
  const input = h("input", { readonly: true, value: link, onfocus: () => input.select() });
  const copier = button("Copy", copy, kind);
  function copy() {
    input.select();
    // A page on plain http has no `navigator.clipboard`.
    if (!document.execCommand("copy")) return;
    copier.focus();
    copier.textContent = "Copied";
    announce("Copied");
    setTimeout(() => (copier.textContent = "Copy"), 2000);
  }
  return field(label, h("span.joined", set(input, { "aria-label": label }), copier));
}
