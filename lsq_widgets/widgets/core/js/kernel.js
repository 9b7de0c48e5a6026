// The line to Python: sending to it, and noticing when nobody is there.
// All that crosses is JSON text, which every kind of kernel carries unchanged.

// The Jupyter server closes the connection on a message of over 10 MB.
const PART_LENGTH = 1 << 20;

const escaped = (half) => `\\u${half.charCodeAt(0).toString(16)}`;

export function send(model, message) {
  if (!model.comm_live) return;
  // Otherwise a part could end between the two halves of an emoji.
  const text = JSON.stringify(message).replace(/[\ud800-\udfff]/g, escaped);
  try {
    for (let start = 0; start < text.length; start += PART_LENGTH) {
      const end = start + PART_LENGTH;
      model.send({ first: start === 0, last: end >= text.length, text: text.slice(start, end) });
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
