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

/** Jupyter's own model, of which anywidget passes only a part, and then the modules named. */
async function load(model, ...paths) {
  const manager = model.widget_manager;
  const { assetsId, ownId } = model.get("wiring");
  const assets = await manager.get_model(assetsId);
  const modules = paths.map((path) => import(moduleUrl(assets, path)));
  return Promise.all([manager.get_model(ownId), ...modules]);
}

function initialize({ model }) {
  load(model, "core/js/slow_page.js").then(([own, page]) => page.showIfOverlooked(own));
}

async function render({ model, el }) {
  const { module } = model.get("wiring");
  const entry = `${module.replace(".js", "")}/js/${module}`;
  const [own, { mount }, { default: build }] = await load(model, "core/js/frame.js", entry);
  return mount(el, own, build);
}

export default { initialize, render };
