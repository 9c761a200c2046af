// Whether the server answers, as the latest request found.

const changes = new EventTarget();

export let connected = true;

export function setConnected(now) {
  if (connected === now) return;
  connected = now;
  changes.dispatchEvent(new Event("change"));
}

export function whenConnectionChanges(listener, signal) {
  changes.addEventListener("change", listener, { signal });
}
