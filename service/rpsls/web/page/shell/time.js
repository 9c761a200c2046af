export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

/** The time that a match's clock had left when the server answered. This device's own clock may be wrong. */
export const secondsLeft = ({ deadline, server_time }) => (Date.parse(deadline) - Date.parse(server_time)) / 1000;

/** Runs `check` now, and again after each pause while the page is in sight. A failure waits for the next time. */
export async function poll(seconds, check) {
  for (;;) {
    if (!document.hidden) await check().catch(console.warn);
    await pause(seconds);
  }
}
