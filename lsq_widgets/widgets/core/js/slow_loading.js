// Jupyter has two limits of two seconds that a slow laptop, or a long lesson, overruns as it loads.

const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
const LONGER_THAN_JUPYTERS_NAP_MS = 300;

const pause = () => new Promise((resolve) => setTimeout(resolve, LONGER_THAN_JUPYTERS_NAP_MS));

/** anywidget drops every message, for good, to a model that took longer than that to start. */
export function hearEveryMessage(model) {
  const plainWidget = Object.getPrototypeOf(Object.getPrototypeOf(model));
  model.comm?.on_msg(plainWidget._handle_comm_msg.bind(model));
}

/**
 * After a reload, an output looks for its model between naps, and does not look after the last.
 * If the models came during that nap, it says "model not found" and never tries again.
 */
export async function showIfOverlooked(model) {
  const manager = model.widget_manager;
  while (manager.restoredStatus === false && model.comm_live) await pause();
  await pause();
  const gaveUp = (output) => output.textContent === "Error displaying widget: model not found";
  if (Object.keys(model.views).length > 0) return;
  if (![...document.querySelectorAll(".jupyter-widgets")].some(gaveUp)) return;
  for (const { outputs } of manager.context?.model.cells ?? []) {
    for (let place = 0; place < outputs?.length; place++) {
      const output = outputs.get(place);
      if (output.data[WIDGET_VIEW]?.model_id === model.model_id)
        outputs.set(place, output.toJSON());
    }
  }
}
