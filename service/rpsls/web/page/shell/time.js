const HIDDEN_SLOWDOWN = 5;

export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

/** The time that a match's clock had left when the server answered. This device's own clock may be wrong. */
export const secondsLeft = ({ deadline, server_time }) => (Date.parse(deadline) - Date.parse(server_time)) / 1000;

/** Runs `check` now, and again after each pause, or less often while the page is hidden. A failure waits for the next time. */
export async function poll(seconds, check) {
  for (let n = 0; ; n++) {
    if (!document.hidden || n % HIDDEN_SLOWDOWN === 0) await check().catch(console.warn);
    await pause(seconds);
  }
}
