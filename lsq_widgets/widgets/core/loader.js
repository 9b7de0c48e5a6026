// Each widget sends only this file. The modules arrive once a kernel, in the Assets model.

// A module made from text has no folder, so its relative imports are pointed at their own blobs.
function moduleUrl(assets, path) {
  assets.urls ??= {};
  if (!assets.urls[path]) {
    const beside = (other) => new URL(other, `file:///${path}`).pathname.slice(1);
    const source = assets
      .get("modules")
      [path].replace(
        /from "(\.[^"]+)"/g,
        (_, other) => `from "${moduleUrl(assets, beside(other))}"`,
      );
    assets.urls[path] = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  }
  return assets.urls[path];
}

// A page outside Jupyter carries the modules itself: see `page_head` in assets.py.
const carried = document.getElementById("lsq-modules");
if (carried) {
  const assets = new Map([["modules", JSON.parse(carried.textContent)]]);
  globalThis.lsqImport = (path) => import(moduleUrl(assets, path));
}

/** Jupyter's own model, of which anywidget passes only a part, and then the modules named. */
async function load({ widget_manager: manager }, setup, ...paths) {
  const assets = await manager.get_model(setup.assetsId);
  const modules = paths.map((path) => import(moduleUrl(assets, path)));
  return Promise.all([manager.get_model(setup.ownId), ...modules]);
}

function initialize({ model }) {
  const setup = JSON.parse(model.get("setup"));
  load(model, setup, "core/js/slow_loading.js").then(([own, page]) => page.showIfOverlooked(own));
}

async function render({ model, el }) {
  const setup = JSON.parse(model.get("setup"));
  const entry = `${setup.folder}/js/${setup.folder}.js`;
  const [own, { mount }, { default: build }] = await load(model, setup, "core/js/frame.js", entry);
  return mount(el, own, build);
}

export default { initialize, render };
