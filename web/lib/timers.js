// Waiting, and repeating.

export function delay(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Until `signal` aborts. */
export function every(ms, listener, signal) {
  const timer = setInterval(listener, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
}
