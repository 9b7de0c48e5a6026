// The browser's copy of a student's work: on Binder it outlives the server and its files.

const prefix = (scope) => `lsq_widgets:${scope}:`;

export function readStored({ scope, key }) {
  try {
    return JSON.parse(localStorage.getItem(prefix(scope) + key))?.work;
  } catch {
    return undefined;
  }
}

/** False when the browser is full or keeps nothing. */
export function store({ scope, key, format }, work) {
  try {
    localStorage.setItem(prefix(scope) + key, JSON.stringify({ format, work }));
    return true;
  } catch {
    return false;
  }
}

export function eraseStored({ scope }) {
  for (const name of Object.keys(localStorage)) {
    if (name.startsWith(prefix(scope))) localStorage.removeItem(name);
  }
}
