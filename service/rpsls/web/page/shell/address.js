// What the page shows is named in the address's fragment, which browsers never send to a server.

export const BASE = new URL(".", location.href).href;

export const asked = () => new URLSearchParams(location.hash.slice(1));

/** Changes the address and keeps the view, as when a secret has been read and should leave the address bar. */
export const rewrite = (fragment) => history.replaceState(null, "", `#${fragment}`);
