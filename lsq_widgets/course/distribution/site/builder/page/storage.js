// Where in the browser a course's work is kept. Its path keeps two courses on one host apart.

export const NOT_KEPT =
  "This browser will not keep your work: it does not let this site store anything. " +
  "Allow cookies and site data, or press Download before you leave each page.";

export const NOT_SAVED =
  "The browser could not save your latest work. Press Download now to keep it.";

export const storageName = (root) => `lsq-site ${root.pathname}`;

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

/** Rejects while another tab has the course open. */
export async function eraseWork(root) {
  await finished(indexedDB.deleteDatabase(storageName(root)));
  for (const key of Object.keys(localStorage))
    if (key.startsWith(`lsq_widgets:${root.pathname}:`)) localStorage.removeItem(key);
}
