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

async function render({ model, el }) {
  const manager = model.widget_manager;
  const { assetsId, ownId, module } = model.get("wiring");
  const assets = await manager.get_model(assetsId);
  const [{ mount }, { default: build }, ownModel] = await Promise.all([
    import(moduleUrl(assets, "shared/frame.js")),
    import(moduleUrl(assets, `${module.replace(".js", "")}/${module}`)),
    manager.get_model(ownId),
  ]);
  return mount(el, ownModel, build);
}

export default { render };
