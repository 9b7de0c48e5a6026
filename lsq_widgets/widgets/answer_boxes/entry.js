// What JupyterLab loads. It stands in for the file that JupyterLab's build tools would write, so
// that the rest can be plain modules.
(window._JUPYTERLAB ??= {})["lsq-answer-boxes"] = {
  init() {},
  async get() {
    const plugin = await import("./plugin.js");
    return () => plugin.default;
  },
};
