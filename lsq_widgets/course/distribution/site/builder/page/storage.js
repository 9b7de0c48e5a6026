// Where in the browser a course's work is kept. Its path keeps two courses on one host apart.

export const NOT_KEPT =
  "This browser will not keep your work: it does not let this site store anything. " +
  "Allow cookies and site data, or press Download before you leave each page.";

export const NOT_SAVED =
  "The browser could not save your latest work. Press Download now to keep it.";

/** The site's address. */
export const ROOT = new URL("..", import.meta.url);
export const DATABASE = `lsq-site ${ROOT.pathname}`;
// This key's value changes at each erasure, which is how other tabs learn of one.
const ERASED = `lsq-site erased ${ROOT.pathname}`;

const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = request.onblocked = () => reject(request.error);
  });

export async function browserKeepsWork() {
  const trial = "lsq-site trial";
  try {
    localStorage.setItem(trial, "");
    localStorage.removeItem(trial);
    (await finished(indexedDB.open(trial))).close();
    return true;
  } catch {
    return false;
  }
}

/** Rejects if another tab holds on to the files. */
export async function eraseWork() {
  for (const key of Object.keys(localStorage))
    if (key.startsWith(`lsq_widgets:${ROOT.pathname}:`)) localStorage.removeItem(key);
  localStorage.setItem(ERASED, Date.now());
  await finished(indexedDB.deleteDatabase(DATABASE));
}

/** Once the work is erased in any tab, this one stores no more, and goes to the front page. */
export function leaveOnceErased() {
  const atOpening = localStorage.getItem(ERASED);
  let isErased = false;
  function leave(event) {
    isErased ||= event.newVersion === null || localStorage.getItem(ERASED) !== atOpening;
    if (!isErased) return;
    // Jupyter would ask whether to stay, and it and the widgets would save on the way out.
    event.stopImmediatePropagation();
    Storage.prototype.setItem = IDBDatabase.prototype.transaction = null;
    document.body.replaceChildren();
    if (event.type !== "beforeunload") location.replace(ROOT);
  }
  // A tab that was asleep, or that Back returns to, has missed the storage event.
  for (const kind of ["storage", "resume", "pageshow", "visibilitychange", "beforeunload"])
    addEventListener(kind, leave, true);
  // A busy tab may lose the database before that event comes, and Jupyter would make it again.
  const { transaction } = IDBDatabase.prototype;
  IDBDatabase.prototype.transaction = function (...details) {
    this.addEventListener("versionchange", leave);
    return transaction.apply(this, details);
  };
}
