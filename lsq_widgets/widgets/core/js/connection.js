// The connection to Python: keeping its copy of the work the same as the page's, hearing its
// answers, and noticing when it has gone. All that crosses is JSON text, which every kind of kernel
// carries unchanged.

// The Jupyter server closes the connection on a message of over 10 MB.
const PART_LENGTH = 1 << 20;
const PATIENCE_MS = 4000;
const LOST = {
  lost: true,
  error: "Python did not answer. Run the first code cell, then this cell, and try again.",
};

/**
 * "ready", "gone" (this widget's Python has ended), "unreachable" (it may come back) or "absent"
 * (a lesson's page, which never has Python).
 */
function kernelState(model) {
  if (!model.send) return "absent";
  const kernel = model.widget_manager.kernel;
  if (kernel === undefined) return "ready"; // An editor that does not say.
  if (!kernel || !model.comm_live || model.comm?.kernel?.isDisposed) return "gone";
  if (["dead", "restarting", "autorestarting"].includes(kernel.status)) return "gone";
  return kernel.connectionStatus === "connected" ? "ready" : "unreachable";
}

const escaped = (half) => `\\u${half.charCodeAt(0).toString(16)}`;

/** The one splice that turns `old` into `list`, so that an edit never sends a whole table. */
function splice(old, list) {
  const most = Math.min(old.length, list.length);
  let start = 0;
  while (start < most && old[start] === list[start]) start++;
  let tail = 0;
  while (tail < most - start && old.at(-1 - tail) === list.at(-1 - tail)) tail++;
  return [start, old.length - tail, list.slice(start, list.length - tail)];
}

function changeFrom(old, work) {
  const message = { kind: "change", base: old.stamp, set: {}, splice: {} };
  for (const [key, value] of Object.entries(work)) {
    if (value === old[key]) continue;
    if ([value, old[key]].every(Array.isArray)) message.splice[key] = splice(old[key], value);
    else message.set[key] = value;
  }
  return message;
}

export class Connection {
  /** As `kernelState` gives it, when last watched. */
  state = "ready";
  /** Whether an answer is overdue, or cannot come. */
  late = false;
  #due = null;
  #waitingSince = null;
  #lastAsked = 0;
  #requests = new Map();

  /**
   * There are two listeners. `onResult` is called after each answer, and `onWork` is given Python's
   * copy whenever that may hold changes made elsewhere.
   */
  constructor(model, listeners) {
    Object.assign(this, listeners, { model });
    if (!model.send) this.watch();
    /** The work as Python will have it once every message has arrived. */
    this.sent = JSON.parse(model.get("work"));
    this.result = JSON.parse(model.get("result"));
    model.on("change:result", () => this.#answered());
    model.on("msg:custom", (text) => this.#receive(JSON.parse(text)));
  }

  /** One change is in flight at a time, so that a slow link never builds a queue. */
  tell(work, preview = false) {
    this.#due = { work, preview };
    if (this.#waitingSince === null) this.flush();
  }

  flush() {
    const { work, preview } = this.#due ?? {};
    this.#due = null;
    if (!work || work.stamp === this.sent.stamp) return;
    const message = { ...changeFrom(this.sent, work), preview };
    this.sent = work;
    // Another tab on the same kernel may have said it first.
    const answered = work.stamp === this.result.stamp;
    this.#waitingSince = answered ? null : (this.#waitingSince ?? Date.now());
    if (!answered) this.#send(message);
  }

  /** Always settles: with `{error, lost: true}` if the kernel has gone or dropped the request. */
  request(name, details = {}) {
    if (kernelState(this.model) !== "ready") return Promise.resolve(LOST);
    const id = `${Date.now()}-${Math.random()}`;
    const reply = new Promise((resolve) => this.#requests.set(id, resolve));
    this.#send({ kind: "request", id, name, details });
    return reply;
  }

  /** To be called often: Jupyter gives no word of a dropped message. */
  watch() {
    const before = this.state;
    this.state = kernelState(this.model);
    const overdue = (since) => Date.now() - (since ?? Infinity) > PATIENCE_MS;
    const waiting = this.#waitingSince !== null || this.#requests.size > 0;
    const busy = this.model.widget_manager.kernel?.status === "busy";
    if (this.state !== "ready") this.#settleRequests();
    else if (before !== "ready" || (waiting && !busy && overdue(this.#lastAsked))) this.#catchUp();
    this.late = this.state !== "ready" || overdue(this.#waitingSince);
  }

  #send(message) {
    this.#lastAsked = Date.now();
    if (!this.model.comm_live) return;
    // Otherwise a part could end between the two halves of an emoji.
    const text = JSON.stringify(message).replace(/[\ud800-\udfff]/g, escaped);
    try {
      for (let start = 0; start < text.length; start += PART_LENGTH) {
        const end = start + PART_LENGTH;
        const part = { first: start === 0, last: end >= text.length, text: text.slice(start, end) };
        this.model.send(part);
      }
    } catch (error) {
      if (kernelState(this.model) === "ready") throw error;
    }
  }

  async #catchUp() {
    const { work, result } = await this.request("work");
    if (!work) return;
    this.result = result;
    this.late = false;
    this.sent = work;
    this.#waitingSince = this.#due = null;
    this.onWork(work);
    this.onResult();
  }

  #answered() {
    this.result = JSON.parse(this.model.get("result"));
    if (this.result.stamp === this.sent.stamp) {
      this.#waitingSince = null;
      this.late = false;
      this.flush();
    } else if (this.#waitingSince === null) this.#catchUp();
    this.onResult();
  }

  #receive({ kind, id, reply }) {
    // Every open tab hears this, but only the one whose change was turned away is waiting.
    if (kind === "resend" && this.#waitingSince !== null) this.#catchUp();
    if (this.#requests.has(id)) this.#settleRequests(id, reply);
  }

  /** Python answers in order, so every request before the one that it has answered is lost. */
  #settleRequests(answeredId, reply) {
    for (const [id, resolve] of this.#requests) {
      this.#requests.delete(id);
      if (id === answeredId) return resolve(reply);
      resolve(LOST);
    }
  }
}
