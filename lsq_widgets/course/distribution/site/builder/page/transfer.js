// The bar's Download and Upload.
import { element } from "./bar.js";
import { folderOf, nameOf } from "./drive.js";
import { pageOf } from "./links.js";
import { publishedId, withoutLiveViews } from "./updating.js";

export function download(context) {
  const text = JSON.stringify(withoutLiveViews(context.model.toJSON()), null, 1);
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  element("a", { href, download: nameOf(context.path) }).click();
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
 * Stores a file beside the open notebook. If it is a notebook, the page then opens it.
 * A copy of the open notebook takes its place, whatever a download has renamed it to.
 */
async function upload(file, { drive, path, published, python, bar }, saving) {
  await saving.now();
  let target = await drive.freePath([folderOf(path), file.name].filter(Boolean).join("/"));
  if (!file.name.toLowerCase().endsWith(".ipynb")) {
    await drive.saveFile(target, new Uint8Array(await file.arrayBuffer()));
    python.mayLackFiles = true;
    bar.tell(`Uploaded. Python can read it as "${nameOf(target)}".`);
    return;
  }
  const notebook = await readNotebook(file);
  const isPublished = (cell) => publishedId(cell, published);
  if (published && notebook.cells.filter(isPublished).length > published.cells.length / 2) {
    await drive.keepCopy(path, await drive.notebook(path));
    await saving.stop();
    target = path;
  }
  await drive.saveNotebook(target, notebook);
  await saving.now();
  location.assign(pageOf(target));
}

/** A hidden file input, for the Upload button to click. */
export function fileChooser(page, saving) {
  const chooser = element("input", { type: "file", hidden: true });
  chooser.onchange = async () => {
    await upload(chooser.files[0], page, saving).catch((error) => page.bar.warn(error.message));
    chooser.value = "";
  };
  return chooser;
}
