// What the page shows is named in the address's fragment, which browsers never send to a server.

export const BASE = new URL(".", location.href).href;

let shown = location.hash;

export const asked = () => new URLSearchParams(location.hash.slice(1));

/** What the address asks for, which the page will now show. */
export function follow() {
  shown = location.hash;
  return asked();
}

/** Changes the address and keeps the view, as when a secret has been read and should leave the address bar. */
export function rewrite(fragment) {
  // The browser changes the address a moment before it says so, and a link that has just been opened must stay.
  if (location.hash !== shown) return;
  history.replaceState(null, "", `#${fragment}`);
  shown = location.hash;
}
