// The tab's title, which is all that is seen of a page in the background.

let [view, alert] = [null, null];

export function setTitle(text) {
  view = text;
  show();
}

/** Puts something that needs the user before the view's own title, until it is set to null. */
export function setAlert(text) {
  alert = text;
  show();
}

function show() {
  document.title = [alert, view, "rpsls"].filter(Boolean).join(" · ");
}
