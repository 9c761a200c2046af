// Shows the view that the address names. It is all in the fragment, which browsers never send to a server.

import { studio } from "../design/studio.js";
import { entrance } from "../play/entrance.js";
import { lobby } from "../play/lobby.js";
import { finishApplying } from "../play/seats.js";
import { button, fill, h, set } from "./dom.js";
import { complain, dismiss } from "./notices.js";

const main = document.querySelector("main");
let visit = null;

async function route() {
  const arriving = !visit;
  visit?.abort();
  visit = new AbortController();
  const { signal } = visit;
  const asked = new URLSearchParams(location.hash.slice(1));
  const designing = asked.has("design");
  set(document.getElementById("to-play"), { "aria-current": !designing && "page" });
  set(document.getElementById("to-design"), { "aria-current": designing && "page" });
  document.title = `${designing ? "Design" : "Play"} · rpsls`;
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  dismiss();
  main.inert = true;

  const view = await viewOf(asked, { signal, reopen: route }).catch(failure);
  if (signal.aborted) return;
  fill(main, view).inert = false;
  if (arriving) return;
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function viewOf(asked, visiting) {
  if (asked.has("design")) return studio(asked, visiting.signal);
  if (asked.get("match")) return entrance(asked.get("match"), asked.get("invite"), visiting);
  return lobby(asked.get("rules"));
}

function failure(error) {
  const ways = [button("Try again", route), location.hash && h("a.button.primary", { href: "#" }, "Start a match")];
  return h(
    "section.card.alone",
    h("h1", "That did not open"),
    h("p", { role: "alert" }, error.message),
    h("div.actions", ways),
  );
}

// Whatever a control fails to do, the user is told why.
addEventListener("error", ({ error }) => error && complain(error));
addEventListener("unhandledrejection", (event) => {
  complain(event.reason);
  // A plain Error or a ClientError is a refusal, and not a fault for the console.
  if (["Error", "ClientError"].includes(event.reason.name)) event.preventDefault();
});

await finishApplying().catch(reportError);
addEventListener("hashchange", route);
route();
