// Makes JupyterLite's notebook page the course's: set up before Jupyter starts, and joined after.
import { Bar } from "./bar.js";
import { addCellButtons } from "./cell_buttons.js";
import { Drive } from "./drive.js";
import { keepSaved, Tabs } from "./autosave.js";
import { followLinks, pageOf, showPictures } from "./links.js";
import { Opening } from "./opening.js";
import { PythonLink } from "./python_link.js";
import { browserKeepsWork, storageName } from "./storage.js";
import { download, upload } from "./transfer.js";
import { bringUpToDate, withoutLiveViews } from "./updating.js";

const KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel";

function configure(change) {
  const script = document.getElementById("jupyter-config-data");
  const config = JSON.parse(script.textContent);
  change(config);
  script.textContent = JSON.stringify(config);
  return config;
}

/** `shared` has Jupyter's modules, by name and version. */
export async function prepare(course, shared) {
  const path = new URLSearchParams(location.search).get("path") ?? "";
  const keeps = await browserKeepsWork();
  const python = new PythonLink(course, path);
  const { notebookPage } = configure((config) => {
    const plugins = (config.litePluginSettings ??= {});
    plugins[KERNEL] = { ...plugins[KERNEL], ...python.kernelSettings() };
    config.contentsStorageName = storageName(course.root);
    if (keeps) return;
    config.enableMemoryStorage = true;
    for (const store of ["contents", "settings", "workspaces"])
      config[`${store}StorageDrivers`] = ["memoryStorageDriver"];
  });
  if (notebookPage !== "notebooks" || !path) return [];

  const bar = new Bar(course.root, keeps);
  const page = { course, path, python, bar, tabs: new Tabs(course.root, path) };
  const published = fetchPublished(course, path).catch(() =>
    bar.warn("The newest version of this notebook could not be fetched. Reload to try again."),
  );
  async function activate(app) {
    const [services] = Object.values(shared["@jupyterlite/services"]);
    const { IKernelSpecs } = (await services.get())();
    await app.activatePlugin(KERNEL);
    runOnPastExpectedErrors(await app.resolveRequiredService(IKernelSpecs));
    await start(app, { ...page, published: await published });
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

async function fetchPublished(course, path) {
  if (!(path in course.files)) return undefined;
  return (await Drive.fetchPublished(course, path)).json();
}

async function start(app, page) {
  const { course, path, python, bar } = page;
  const drive = new Drive(app.serviceManager.contents, course);
  python.serve(drive, bar);
  const notebook = await update(drive, page);
  app.docRegistry.addWidgetExtension("Notebook", {
    createNew(panel) {
      if (panel.context.path === path) join(app, panel, { ...page, drive, notebook });
    },
  });
}

async function update(drive, { path, published, bar }) {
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

async function join(app, panel, page) {
  const { course, bar, drive, python, tabs } = page;
  const saving = keepSaved(panel.context, bar);
  const leaveFor = async (url) => {
    await saving.now();
    location.assign(url);
  };
  const open = (path) => leaveFor(pageOf(path));
  followLinks(panel.content.rendermime, course, open);
  showPictures(panel.content.rendermime, course, page.path);
  await panel.context.ready;

  const opening = new Opening(panel, page);
  // Asks the browser not to clear the site when its disk runs low. Firefox puts the question.
  if (page.path in course.homework) navigator.storage?.persist?.();

  addCellButtons(panel.content, app.commands);
  // A phone needs the room, and the menus have all that the toolbar has.
  if (matchMedia("(max-width: 760px)").matches) panel.toolbar.hide();
  bar.offer({
    leaveFor,
    runAll: () => app.commands.execute("notebook:run-all-cells"),
    stop: () => opening.restart(),
    download: () => download(panel.context),
    async upload(file) {
      await saving.now();
      const { name, path } = await upload(file, { ...page, saving });
      python.filesChanged();
      if (path) await open(path);
      else bar.tell(`Uploaded. Python can read it as "${name}".`);
    },
  });
  tabs.whenOpenedElsewhere(async () => {
    await saving.stop();
    bar.giveWay();
    await panel.sessionContext.shutdown();
  });
  drive.onFailure = saving.failed;
  opening.run();
}
