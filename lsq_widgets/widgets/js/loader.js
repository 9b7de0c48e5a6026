// Each widget sends only this file. The modules arrive once a kernel, in the Assets model.

// A module made from text has no folder, so its relative imports are pointed at their own blobs.
function moduleUrl(assets, name) {
  assets.urls ??= {};
  if (!assets.urls[name]) {
    const source = assets
      .get("modules")
      [name].replace(/from "\.\/(\w+\.js)"/g, (_, other) => `from "${moduleUrl(assets, other)}"`);
    assets.urls[name] = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  }
  return assets.urls[name];
}

async function render({ model, el }) {
  const manager = model.widget_manager;
  const { assetsId, ownId, module } = model.get("wiring");
  const assets = await manager.get_model(assetsId);
  const [{ mount }, { default: build }, ownModel] = await Promise.all([
    import(moduleUrl(assets, "frame.js")),
    import(moduleUrl(assets, module)),
    manager.get_model(ownId),
  ]);
  return mount(el, ownModel, build);
}

export default { render };
