// Makes JupyterLite's notebook page the course's: set up before Jupyter starts, and joined after.
import { button, showBar } from "./bar.js";
import { addCellButtons } from "./cell_buttons.js";
import { fetchPublished, openDrive } from "./drive.js";
import { keepSaved, whenOpenedElsewhere } from "./autosave.js";
import { followLinksAndPictures, saveThenFollow } from "./links.js";
import { runAsItOpens } from "./opening.js";
import { kernelSettings, linkToPython } from "./python_link.js";
import { browserKeepsWork, storageName } from "./storage.js";
import { download, fileChooser } from "./transfer.js";
import { bringUpToDate, withoutLiveViews } from "./updating.js";

const KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel";

/** `shared` has Jupyter's modules, by name and version. */
export async function prepare(course, shared) {
  const path = new URLSearchParams(location.search).get("path") ?? "";
  const keeps = await browserKeepsWork();
  const script = document.getElementById("jupyter-config-data");
  const config = JSON.parse(script.textContent);
  const plugins = (config.litePluginSettings ??= {});
  plugins[KERNEL] = { ...plugins[KERNEL], ...kernelSettings(course, path) };
  config.contentsStorageName = storageName(course.root);
  if (!keeps) {
    config.enableMemoryStorage = true;
    for (const store of ["contents", "settings", "workspaces"])
      config[`${store}StorageDrivers`] = ["memoryStorageDriver"];
  }
  script.textContent = JSON.stringify(config);
  if (config.notebookPage !== "notebooks" || !path) return [];

  const bar = showBar(course.root, keeps);
  const openedElsewhere = whenOpenedElsewhere(course.root, path);
  const fetching = publishedNotebook(course, path).catch(() => {
    bar.warn("The newest version of this notebook could not be fetched. Reload to try again.");
  });
  async function activate(app) {
    const [services] = Object.values(shared["@jupyterlite/services"]);
    const { IKernelSpecs } = (await services.get())();
    await app.activatePlugin(KERNEL);
    runOnPastExpectedErrors(await app.resolveRequiredService(IKernelSpecs));
    const drive = openDrive(app.serviceManager.contents, course);
    const page = { course, path, bar, drive, openedElsewhere, published: await fetching };
    page.python = linkToPython(drive, bar, await update(page));
    app.docRegistry.addWidgetExtension("Notebook", {
      createNew(panel) {
        if (panel.context.path === path) join(app.commands, panel, page);
      },
    });
  }
  // Jupyter opens the notebook only once every plugin has started, so ours can update it first.
  return { id: "lsq-site:course", autoStart: true, activate };
}

/** JupyterLite drops all waiting cells at any error. A server spares them after a homework check. */
function runOnPastExpectedErrors({ factories }) {
  const create = factories.get("python");
  factories.set("python", async (options) => {
    function sendMessage(message) {
      const spares = kernel.parent?.content.stop_on_error === false;
      // The one kind of error after which JupyterLite keeps its queue.
      if (spares && message.header.msg_type === "execute_reply")
        message.metadata.cause = "interrupt";
      options.sendMessage(message);
    }
    const kernel = await create({ ...options, sendMessage });
    return kernel;
  });
}

async function publishedNotebook(course, path) {
  if (path in course.files) return (await fetchPublished(course, path)).json();
}

async function update({ drive, path, published, bar }) {
  const mine = await drive.notebook(path);
  if (!mine && !published) return { cells: [] };
  const { notebook, changed, displaced } = published
    ? bringUpToDate(mine, published)
    : { notebook: withoutLiveViews(mine) };
  try {
    const copy = displaced && (await drive.keepCopy(path, mine));
    await drive.saveNotebook(path, notebook);
    const kept = copy ? ` The version you had is in My files, as “${copy}”.` : "";
    if (changed) bar.tell(`Your instructor has updated this. All your own work is kept.${kept}`);
  } catch {
    bar.warn("The browser has no room to keep this notebook. Free some space, then reload.");
  }
  return notebook;
}

async function join(commands, panel, page) {
  const { context, content } = panel;
  const { course, bar } = page;
  const saving = keepSaved(context, bar);
  followLinksAndPictures(content.rendermime, page, saving);
  await context.ready;

  // Asks the browser not to clear the site when its disk runs low. Firefox puts the question.
  if (page.path in course.homework) navigator.storage?.persist?.();
  addCellButtons(content, commands);
  // A phone needs the room, and the menus have all that the toolbar has.
  if (matchMedia("(max-width: 760px)").matches) panel.toolbar.hide();
  saveThenFollow(bar.home, course.root, saving);
  const restart = runAsItOpens(panel, page);
  const chooser = fileChooser(page, saving);
  bar.actions.append(
    button("■ Stop", restart, "lsq-site-stop"),
    button("Run all", () => commands.execute("notebook:run-all-cells"), "lsq-site-run"),
    button("Download", () => download(context)),
    button("Upload", () => chooser.click()),
    chooser,
  );

  await page.openedElsewhere;
  await saving.stop();
  bar.giveWay();
  await panel.sessionContext.shutdown();
}
