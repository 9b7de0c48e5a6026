// What JupyterLite loads as an extension. A browser may keep this file for long, so it only asks
// the site which version of the rest to use.
{
  const root = new URL("../../../", document.currentScript.src);
  let plugin;
  (window._JUPYTERLAB ??= {})["lsq-site"] = {
    async init(shared) {
      try {
        const reply = await fetch(`${root}course.json`, { cache: "no-cache" });
        const course = await reply.json();
        const { prepare } = await import(`${root}${course.assets}/plugin.js`);
        plugin = await prepare(course, shared);
      } catch {
        // Jupyter would open without the student's files. Its splash screen offers to try again.
        await new Promise(() => {});
      }
    },
    get: async () => () => plugin,
  };
}
