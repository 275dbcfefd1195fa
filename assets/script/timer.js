// Keeps running clocks ticking between frames. The server sets data-elapsed; this counts on from it.

export function runTimers(root) {
  const starts = new WeakMap();
  setInterval(() => {
    for (const timer of root.querySelectorAll("[data-elapsed]")) {
      const { elapsed, limit } = timer.dataset;
      if (starts.get(timer)?.elapsed !== elapsed) starts.set(timer, { elapsed, at: performance.now() });
      const seconds = Number(elapsed) + (performance.now() - starts.get(timer).at) / 1000;
      timer.textContent = `${seconds.toFixed(1)} s`;
      timer.style.setProperty("--share", Math.min(1, seconds / limit));
    }
  }, 100);
}
