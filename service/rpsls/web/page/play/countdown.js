// The time to a match's deadline, by the server's clock. This device's clock may be wrong.

import { h } from "../shell/dom.js";
import { announce } from "../shell/notices.js";
import { secondsLeft } from "../shell/time.js";

const URGENT_SECONDS = 10;

export function countdown(signal) {
  const element = h("div.countdown", { role: "timer", "aria-label": "Time left" });
  let [stamp, end, warned] = [null, null, false];

  function show(match) {
    const { deadline, server_time, status } = match;
    if (server_time !== stamp) end = deadline && Date.now() + 1000 * secondsLeft(match);
    stamp = server_time;
    element.hidden = status === "finished";
    tick();
  }

  function tick() {
    if (!end) return;
    const left = Math.max(0, Math.ceil((end - Date.now()) / 1000));
    const urgent = left <= URGENT_SECONDS;
    if (element.textContent !== written(left)) element.textContent = written(left);
    element.classList.toggle("urgent", urgent);
    if (urgent && !warned) announce(`${left} seconds left`);
    warned = urgent;
  }

  const timer = setInterval(tick, 200);
  signal.addEventListener("abort", () => clearInterval(timer));
  return { element, show };
}

function written(seconds) {
  if (seconds > 2 * 86400) return `${Math.round(seconds / 86400)} days`;
  if (seconds > 2 * 3600) return `${Math.round(seconds / 3600)} h`;
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
