// The line to Python: sending to it, and noticing when nobody is there.

// The Jupyter server closes the connection on a message of over 10 MB.
const PART_BYTES = 1 << 20;

export function send(model, message) {
  if (!model.comm_live) return;
  const bytes = new TextEncoder().encode(JSON.stringify(message));
  try {
    for (let start = 0; start < bytes.length; start += PART_BYTES) {
      const place = { first: start === 0, last: start + PART_BYTES >= bytes.length };
      model.send(place, undefined, [bytes.slice(start, start + PART_BYTES).buffer]);
    }
  } catch (error) {
    if (kernelState(model) === "ready") throw error;
  }
}

/** "ready", "gone" (this widget's Python has ended) or "unreachable" (it may come back). */
export function kernelState(model) {
  const kernel = model.widget_manager.kernel;
  if (kernel === undefined) return "ready"; // An editor that does not say.
  if (!kernel || !model.comm_live || model.comm?.kernel?.isDisposed) return "gone";
  if (["dead", "restarting", "autorestarting"].includes(kernel.status)) return "gone";
  return kernel.connectionStatus === "connected" ? "ready" : "unreachable";
}
