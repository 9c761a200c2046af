// A tournament on a wall screen, which nobody scrolls.

const SMALLEST_PX = 10;
const LARGEST_VW = 1.4;

/** In full screen, makes the type as large as lets everything fit. */
export function fitWall() {
  if (!document.fullscreenElement) return;
  const root = document.documentElement;
  for (let size = (innerWidth * LARGEST_VW) / 100; size >= SMALLEST_PX; size *= 0.96) {
    root.style.setProperty("--wall-type", `${size}px`);
    if (root.scrollHeight <= innerHeight) return;
  }
}
