// What this browser keeps. Keys hold the page's path, since two servers may share an origin behind a proxy.

const PREFIX = `rpsls:${location.pathname}:`;
// Room that is set aside, so that a store which is full of designs stops no match.
const RESERVE = "reserve";
const RESERVE_LENGTH = 100_000;
const NO_ROOM =
  "This browser's storage for the site is full. Delete a design under Design, Your designs, and try again.";

const shelf = (storage) => ({
  get: (key) => JSON.parse(storage.getItem(PREFIX + key)),
  put: (key, value) => storage.setItem(PREFIX + key, JSON.stringify(value)),
  drop: (key) => storage.removeItem(PREFIX + key),
  keys: (start) =>
    Object.keys(storage).flatMap((key) => (key.startsWith(PREFIX + start) ? key.slice(PREFIX.length) : [])),
});

export const browser = shelf(localStorage);
export const tab = shelf(sessionStorage);

/** Like `browser.put`, for what play needs. It may use the reserve, and then says what to delete. */
export function keepForPlay(key, value) {
  if (fits(key, value)) return;
  browser.drop(RESERVE);
  if (!fits(key, value)) throw Object.assign(new Error(NO_ROOM), { code: "storage-full" });
}

function fits(key, value) {
  try {
    browser.put(key, value);
    return true;
  } catch (error) {
    if (error.name !== "QuotaExceededError") throw error;
    return false;
  }
}

if (!browser.get(RESERVE)) fits(RESERVE, " ".repeat(RESERVE_LENGTH));

/** Calls `listener` when another tab changes what the browser keeps under this key. */
export function whenChanged(key, listener, signal) {
  addEventListener("storage", (event) => event.key === PREFIX + key && listener(), { signal });
}
