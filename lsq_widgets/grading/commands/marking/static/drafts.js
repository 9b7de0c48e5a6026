// What was typed stays in this browser until the server has it.

const prefix = `lsq-mark:${document.querySelector("header").dataset.scope}:`;

// Without storage a draft lasts as long as the page, which asks before it is closed.
function stored(use, otherwise) {
  try {
    return use(localStorage);
  } catch {
    return otherwise;
  }
}

export function readDraft(id) {
  return stored((storage) => JSON.parse(storage.getItem(prefix + id)), null);
}

export function keepDraft(id, draft) {
  stored((storage) => storage.setItem(prefix + id, JSON.stringify(draft)));
}

export function dropDraft(id) {
  stored((storage) => storage.removeItem(prefix + id));
}

export function draftIds() {
  const keys = stored((storage) => Object.keys(storage), []);
  return keys.filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
}
