// What this browser keeps. Keys hold the page's path, since two servers may share an origin behind a proxy.

const PREFIX = `rpsls:${location.pathname}:`;

const shelf = (storage) => ({
  get: (key) => JSON.parse(storage.getItem(PREFIX + key)),
  put: (key, value) => storage.setItem(PREFIX + key, JSON.stringify(value)),
  drop: (key) => storage.removeItem(PREFIX + key),
  keys: (start) =>
    Object.keys(storage).flatMap((key) => (key.startsWith(PREFIX + start) ? key.slice(PREFIX.length) : [])),
});

export const browser = shelf(localStorage);
export const tab = shelf(sessionStorage);

/** Calls `listener` when another tab changes what the browser keeps under this key. */
export function whenChanged(key, listener, signal) {
  addEventListener("storage", (event) => event.key === PREFIX + key && listener(), { signal });
}
