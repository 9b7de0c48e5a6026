// Makes JupyterLite's notebook page the course's: set up before Jupyter starts, and joined after.

import { keepSaved, whenOpenedElsewhere } from "./autosave.js";
import { showBar } from "./bar.js";
import { button } from "./dom.js";
import { fetchPublished, openDrive } from "./drive.js";
import { followLinksAndPictures, saveThenFollow } from "./links.js";
import { runAsItOpens } from "./opening.js";
import { kernelSettings, linkToPython } from "./python_link.js";
import { browserKeepsWork, DATABASE, leaveOnceErased, NOT_KEPT, ROOT } from "./storage.js";
import { transferButtons } from "./transfer.js";
import { bringUpToDate, withoutLiveViews } from "./updating.js";

const KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel";
// The start of the data table's request to read a file.
const SPREADSHEET_UPLOAD = /^{"kind":"request",[^{]*"name":"upload"/;

/** `shared` has Jupyter's modules, by name and version. */
export async function prepare(course, shared) {
  const path = new URLSearchParams(location.search).get("path") ?? "";
  const keeps = await browserKeepsWork();
  const script = document.getElementById("jupyter-config-data");
  const config = JSON.parse(script.textContent);
  const plugins = (config.litePluginSettings ??= {});
  plugins[KERNEL] = { ...plugins[KERNEL], ...kernelSettings(course, path) };
  config.contentsStorageName = DATABASE;
  if (keeps) leaveOnceErased();
  else {
    config.enableMemoryStorage = true;
    for (const store of ["contents", "settings", "workspaces"])
      config[`${store}StorageDrivers`] = ["memoryStorageDriver"];
  }
  script.textContent = JSON.stringify(config);
  if (config.notebookPage !== "notebooks" || !path) return [];

  const bar = showBar();
  bar.dataset.kept = keeps;
  if (!keeps) bar.warn(NOT_KEPT);
  // Tabs that store nothing cannot overwrite each other, and Firefox does not let them talk.
  const openedElsewhere = keeps ? whenOpenedElsewhere(path) : new Promise(() => {});
  const fetching = publishedNotebook(course, path).catch(() => {
    bar.warn("The newest version of this notebook could not be fetched. Reload to try again.");
  });
  async function activate(app) {
    const [services] = Object.values(shared["@jupyterlite/services"]);
    const { IKernelSpecs } = (await services.get())();
    // A tap does not work Jupyter's menus. Its toolbar and our bar have all that a student needs.
    if (matchMedia("(pointer: coarse)").matches) app.shell.menu.hide();
    await app.activatePlugin(KERNEL);
    const drive = openDrive(app.serviceManager.contents, course);
    const page = { course, path, bar, drive, openedElsewhere, published: await fetching };
    await update(page);
    page.python = linkToPython(page);
    adaptKernel(await app.resolveRequiredService(IKernelSpecs), page.python);
    app.docRegistry.addWidgetExtension("Notebook", {
      createNew(panel) {
        if (panel.context.path === path) join(app.commands, panel, page);
      },
    });
  }
  // Jupyter opens the notebook only once every plugin has started, so ours can update it first.
  return { id: "lsq-site:course", autoStart: true, activate };
}

function adaptKernel({ factories }, python) {
  const create = factories.get("python");
  factories.set("python", async (options) => {
    // JupyterLite drops all waiting cells at any error. A server spares them after a homework check.
    function sendMessage(message) {
      const spares = kernel.parent?.content.stop_on_error === false;
      // The one kind of error after which JupyterLite keeps its queue.
      if (spares && message.header.msg_type === "execute_reply")
        message.metadata.cause = "interrupt";
      options.sendMessage(message);
    }
    const kernel = await create({ ...options, sendMessage });
    python.listenTo(kernel._worker);
    // Python cannot wait for a download in the middle of a widget's request, so the request waits.
    const toWidget = kernel.commMsg.bind(kernel);
    kernel.commMsg = async (message) => {
      if (SPREADSHEET_UPLOAD.test(message.content.data.content?.text))
        await kernel.executeRequest({ code: "import python_calamine" });
      return toWidget(message);
    };
    return kernel;
  });
}

async function publishedNotebook(course, path) {
  if (path in course.files) return (await fetchPublished(course, path)).json();
}

async function update({ drive, path, published, bar }) {
  const mine = await drive.notebook(path);
  if (!mine && !published) return;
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
}

async function join(commands, panel, page) {
  const { context, content } = panel;
  const { course, bar } = page;
  const saving = keepSaved(context, bar);
  followLinksAndPictures(content.rendermime, page, saving);
  await context.ready;

  // Asks the browser not to clear the site when its disk runs low. Firefox puts the question.
  if (page.path in course.homework) navigator.storage?.persist?.();
  saveThenFollow(bar.home, ROOT, saving);
  page.restart = runAsItOpens(panel, page);
  bar.actions.append(
    // Not a reload, which would lose the work in a browser that keeps nothing.
    button("Try again", () => page.restart(), "lsq-site-retry"),
    button("■ Stop", () => page.restart(true), "lsq-site-stop"),
    button("Run all", () => commands.execute("notebook:run-all-cells"), "lsq-site-run"),
    ...transferButtons(page, context, saving),
  );

  await page.openedElsewhere;
  await saving.stop();
  bar.show("elsewhere");
  bar.actions.replaceChildren(button("Use it here", () => location.reload()));
  await panel.sessionContext.shutdown();
}
