// The bar's Download and Upload.
import { folderOf, nameOf } from "./drive.js";
import { publishedId, withoutLiveViews } from "./updating.js";

export function download(context) {
  const text = JSON.stringify(withoutLiveViews(context.model.toJSON()), null, 1);
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  Object.assign(document.createElement("a"), { href, download: nameOf(context.path) }).click();
}

/** It may be anyone's, so none of its code or its outputs' scripts will run as it opens. */
async function readNotebook(file) {
  try {
    const notebook = JSON.parse(await file.text());
    notebook.metadata ??= {};
    for (const cell of notebook.cells) {
      delete cell.metadata.trusted;
      if (cell.cell_type === "code") cell.execution_count = null;
    }
    return notebook;
  } catch {
    throw new Error(`${file.name} is not a readable notebook.`);
  }
}

/**
 * Stores a file beside the open notebook, and gives its `name`, or a notebook's `path`.
 * A copy of the open notebook takes its place, whatever a download has renamed it to.
 */
export async function upload(file, { drive, path, published, saving }) {
  const beside = await drive.freePath([folderOf(path), file.name].filter(Boolean).join("/"));
  if (!file.name.toLowerCase().endsWith(".ipynb")) {
    await drive.saveFile(beside, new Uint8Array(await file.arrayBuffer()));
    return { name: nameOf(beside) };
  }
  const notebook = await readNotebook(file);
  const shared = published && notebook.cells.filter((cell) => publishedId(cell, published));
  const replaces = published && shared.length > published.cells.length / 2;
  if (replaces) {
    await drive.keepCopy(path, await drive.notebook(path));
    await saving.stop();
  }
  await drive.saveNotebook(replaces ? path : beside, notebook);
  return { path: replaces ? path : beside };
}
