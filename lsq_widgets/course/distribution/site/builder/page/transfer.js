// The bar's Download and Upload.
import { button, download, html } from "./dom.js";
import { folderOf, nameOf } from "./drive.js";
import { pageOf } from "./links.js";
import { bringUpToDate, publishedIds, withoutLiveViews } from "./updating.js";

/** It may be anyone's, so the scripts in its outputs must not run. */
async function readNotebook(file) {
  try {
    const notebook = JSON.parse(await file.text());
    notebook.metadata ??= {};
    for (const cell of notebook.cells) delete cell.metadata.trusted;
    return notebook;
  } catch {
    throw new Error(`${file.name} is not a readable notebook.`);
  }
}

/**
 * Stores a file beside the open notebook. If it is a notebook, the page then opens it.
 * A copy of the open notebook takes its place, whatever a download has renamed it to.
 */
async function upload(file, { drive, path, published, python, bar, restart }, { model }, saving) {
  const target = await drive.freePath([folderOf(path), file.name].filter(Boolean).join("/"));
  if (!file.name.toLowerCase().endsWith(".ipynb")) {
    await drive.saveFile(target, new Uint8Array(await file.arrayBuffer()));
    python.mayLackFiles = true;
    bar.tell(`Uploaded. Python can read it as "${nameOf(target)}".`);
    return;
  }
  const notebook = await readNotebook(file);
  if (published && publishedIds(notebook.cells, published).size > published.cells.length / 2) {
    const updated = bringUpToDate(notebook, published).notebook;
    const copy = await drive.keepCopy(path, withoutLiveViews(model.toJSON()));
    // In the open notebook, so that it is saved like any other edit.
    model.fromJSON(updated);
    bar.tell(`Uploaded. The version you had is in My files, as “${copy}”.`);
    restart();
    return;
  }
  await drive.saveNotebook(target, notebook);
  await saving.now();
  location.assign(pageOf(target));
}

/** The two buttons, and the hidden file input that Upload clicks. */
export function transferButtons(page, context, saving) {
  const chooser = html("input", { type: "file", hidden: true });
  chooser.onchange = async () => {
    await upload(chooser.files[0], page, context, saving).catch((error) =>
      page.bar.warn(`The upload failed, and your notebook is unchanged. ${error.message}`),
    );
    chooser.value = "";
  };
  function save() {
    const text = JSON.stringify(withoutLiveViews(context.model.toJSON()), null, 1);
    download(nameOf(context.path), text, "application/x-ipynb+json");
  }
  return [button("Download", save), button("Upload", () => chooser.click()), chooser];
}
