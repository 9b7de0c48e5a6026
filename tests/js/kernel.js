// The page's real `Work`, joined by a pipe to a real widget in Python. LSQ_PYTHON names the Python.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { Work } from "../../lsq_widgets/widgets/core/js/work.js";

const script = fileURLToPath(new URL("../widgets/piped_kernel.py", import.meta.url));
const python = spawn(process.env.LSQ_PYTHON ?? "python", ["-P", script], {
  stdio: ["pipe", "pipe", "inherit"],
});
const replies = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
const scratch = mkdtempSync(join(tmpdir(), "lsq-"));
after(() => {
  python.stdin.end();
  rmSync(scratch, { recursive: true });
});

async function call(name, details) {
  python.stdin.write(`${JSON.stringify([name, details])}\n`);
  const { value, error } = JSON.parse((await replies.next()).value);
  if (error) throw new Error(error);
  return value;
}

/** A folder of notebooks, where Python saves its copy. */
export const newFolder = () => mkdtempSync(join(scratch, "notebooks-"));

/** A browser's localStorage. Like that, it has its names as its own keys. */
export function newStorage() {
  return Object.create({
    getItem(name) {
      return this[name] ?? null;
    },
    setItem(name, text) {
      this[name] = text;
    },
    removeItem(name) {
      delete this[name];
    },
  });
}

/** A tab of the browser that has this storage. A page that is reloaded is a new tab. */
export const newTab = (localStorage = newStorage()) => ({ localStorage });

/** Run a cell whose code makes a widget. On a `binder`, every folder shares the browser's copy. */
export async function run(code, { folder = newFolder(), cell = "cell", binder = "" } = {}) {
  return new Widget(await call("run", { code, folder, cell, binder }));
}

/** A widget in Python. No message arrives, either way, until `step` or `deliver`. */
class Widget {
  inbox = [];
  #models = [];

  constructor({ id, state }) {
    Object.assign(this, { id, state });
  }

  /** Python's copy of the work. */
  get work() {
    return JSON.parse(this.state.work);
  }

  /** The widget as one more tab shows it. Setting `work.model.comm_live` to false cuts it off. */
  open(tab = newTab()) {
    const [state, listeners] = [{ ...this.state }, {}];
    const model = {
      comm_live: true,
      widget_manager: { kernel: { status: "idle", connectionStatus: "connected" } },
      get: (name) => state[name],
      on: (name, listener) => (listeners[name] = listener),
      send: (content) => this.inbox.push(content),
      hear({ method, content, state: changes }) {
        if (method === "custom") return listeners["msg:custom"](content);
        Object.assign(state, changes);
        for (const name of Object.keys(changes)) listeners[`change:${name}`]?.();
      },
    };
    this.#models.push(model);
    return new Work(model, tab);
  }

  /** Python gets the oldest message, and every tab hears what it sends back. */
  async step() {
    const { sent, state } = await call("message", { id: this.id, content: this.inbox.shift() });
    this.state = state;
    for (const message of sent) {
      for (const model of this.#models) if (model.comm_live) model.hear(message);
      await new Promise(setImmediate);
    }
  }

  async deliver() {
    for (let steps = 0; this.inbox.length; steps++) {
      if (steps > 200) throw new Error("The tabs never fall quiet.");
      await this.step();
    }
  }

  /** The value of a Python expression, in which `widget` is this one. */
  read(code) {
    return call("read", { id: this.id, code });
  }
}
