// Shows the view that the address names.

import { studio } from "../design/studio.js";
import { followMatches } from "../play/history.js";
import { lobby } from "../play/lobby.js";
import { openMatch } from "../play/match-link.js";
import { reminder } from "../play/reminder.js";
import { finishSeatRequest } from "../play/seats.js";
import { followEntries } from "../tournament/entries.js";
import { setup } from "../tournament/setup.js";
import { tournament } from "../tournament/tournament.js";
import * as address from "./address.js";
import { button, fill, h, set } from "./dom.js";
import { complain, dismiss, explain } from "./notices.js";
import { pause } from "./time.js";
import { setTitle } from "./title.js";

const RETRY_SECONDS = 2;

const main = document.querySelector("main");
let visit = null;

async function route() {
  const arriving = !visit;
  visit?.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [section, open] = viewOf(address.follow(), { signal, reopen: route });
  for (const link of document.querySelectorAll(".masthead nav a")) {
    set(link, { "aria-current": link.textContent === section && "page" });
  }
  setTitle(section);
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  dismiss();
  main.inert = true;

  const view = await open().catch((error) => failure(error, signal));
  if (signal.aborted) return;
  fill(main, view).inert = false;
  if (arriving) return;
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** The section of the site, and a function that opens the view. */
function viewOf(asked, visiting) {
  if (asked.has("design")) return ["Design", () => studio(asked, visiting.signal)];
  if (asked.get("tournament")) return ["Tournaments", () => tournament(asked, visiting)];
  if (asked.has("tournaments")) return ["Tournaments", () => setup(asked.get("rules"))];
  if (asked.get("match")) return ["Play", () => openMatch(asked, visiting)];
  return ["Play", () => lobby(asked.get("rules"), visiting.signal)];
}

async function reopenOnceReachable(signal) {
  const answers = () =>
    fetch("healthz", { signal }).then(
      ({ ok }) => ok,
      () => false,
    );
  do await pause(RETRY_SECONDS);
  while (!signal.aborted && !(await answers()));
  if (!signal.aborted) route();
}

function failure(error, signal) {
  const isUnreachable = error.code === "unreachable";
  if (isUnreachable) reopenOnceReachable(signal);
  const ways = [button("Try again", route), location.hash && h("a.button.primary", { href: "#" }, "Start a match")];
  return h(
    "section.card.alone",
    h("h1", "That did not open"),
    h("p", { role: "alert" }, explain(error), isUnreachable && " This will open when it does."),
    h("div.actions", ways),
  );
}

// Whatever a control fails to do, the user is told why.
addEventListener("error", ({ error }) => error && complain(error));
addEventListener("unhandledrejection", (event) => {
  if (event.reason.name !== "AbortError") complain(event.reason);
  // These are refusals, or work for a view that has been left, and not faults for the console.
  if (["Error", "ClientError", "AbortError"].includes(event.reason.name)) event.preventDefault();
});

// An Enter key that is held down presses a control once.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && !event.target.matches("textarea")) event.preventDefault();
});

await finishSeatRequest().catch(reportError);
addEventListener("hashchange", route);
route();
document.body.append(reminder());
followMatches();
followEntries();
