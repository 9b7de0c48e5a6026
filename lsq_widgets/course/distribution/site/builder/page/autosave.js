// Saves the open notebook as it changes, and lets only one tab do so.
import { NOT_SAVED, ROOT } from "./storage.js";

const PAUSE_MS = 700;

export function keepSaved(context, bar) {
  let queue = Promise.resolve();
  let timer = null;
  let unsaved = false;
  let stopped = false;

  // Saves that overlap take each other for another program's, so all wait their turn, Ctrl+S too.
  const plainSave = context.save.bind(context);
  context.save = () => (queue = queue.catch(() => {}).then(save));

  async function save() {
    if (stopped || !(unsaved || context.model.dirty)) return;
    unsaved = false;
    try {
      await plainSave();
    } catch (error) {
      unsaved = true;
      throw error;
    } finally {
      bar.dataset.saved = !unsaved;
    }
  }
  function now() {
    clearTimeout(timer);
    timer = null;
    return context.save().catch(() => bar.warn(NOT_SAVED));
  }
  async function stop() {
    await now();
    stopped = true;
    context.model.dirty = false;
  }

  context.model.contentChanged.connect(() => {
    if (!context.isReady) return; // it is only being read
    unsaved = true;
    bar.dataset.saved = false;
    timer ??= setTimeout(now, PAUSE_MS);
  });
  context.ready.then(() => (bar.dataset.saved = true));
  // A phone may end a hidden page without another word.
  document.addEventListener("visibilitychange", now);
  return { now, stop };
}

/** Two tabs that each saved the same notebook would overwrite each other: the newer one has it. */
export function whenOpenedElsewhere(path) {
  const channel = new BroadcastChannel(`lsq-site tabs ${ROOT.pathname} ${path}`);
  channel.postMessage("opened");
  return new Promise((resolve) => (channel.onmessage = resolve));
}
