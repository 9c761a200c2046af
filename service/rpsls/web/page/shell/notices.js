// Telling the user things that belong to no one place on the page.

import { button, fill, h } from "./dom.js";

const news = document.getElementById("news");
const trouble = document.getElementById("trouble");

/** Says to a screen reader what others can see happen. */
export function announce(text) {
  news.append(h("p", text));
  if (news.childElementCount > 5) news.firstElementChild.remove();
}

export function complain(error) {
  fill(trouble, h("div.toast", h("p", error.message), button("Dismiss", dismiss)));
}

export function dismiss() {
  fill(trouble);
}
