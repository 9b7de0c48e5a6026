// What was typed stays in this browser until the server has it.

const prefix = `lsq-mark:${document.querySelector("header").dataset.scope}:`;

// Without storage a draft lasts as long as the page, which asks before it is closed.
export function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** Every draft of this homework, by its form's id. */
export function readDrafts() {
  const entries = stored(Object.entries) ?? [];
  const ours = entries.filter(([key]) => key.startsWith(prefix));
  return new Map(ours.map(([key, text]) => [key.slice(prefix.length), JSON.parse(text)]));
}

export function keepDraft(id, draft) {
  stored((storage) => storage.setItem(prefix + id, JSON.stringify(draft)));
}

export function dropDraft(id) {
  stored((storage) => storage.removeItem(prefix + id));
}
