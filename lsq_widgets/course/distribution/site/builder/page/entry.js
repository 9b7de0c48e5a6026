// What JupyterLite loads as an extension. A browser may keep this file for long, so it only asks
// the site which version of the rest to use.
{
  const root = new URL("../../../", document.currentScript.src);
  let plugin;
  (window._JUPYTERLAB ??= {})["lsq-site"] = {
    async init(shared) {
      try {
        const course = await (
          await fetch(new URL("course.json", root), { cache: "no-cache" })
        ).json();
        const { prepare } = await import(new URL(`${course.assets}/plugin.js`, root));
        plugin = await prepare({ ...course, root }, shared);
      } catch {
        // Jupyter would open without the student's files. Its splash screen offers to try again.
        await new Promise(() => {});
      }
    },
    get: async () => () => plugin,
  };
}
