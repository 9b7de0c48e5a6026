// Jupyter has two limits of two seconds that a slow laptop, or a long lesson, overruns as it loads.

const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
const pause = () => new Promise((resolve) => setTimeout(resolve, 1000));
const gaveUp = (output) => output.textContent === "Error displaying widget: model not found";

/** anywidget drops every message, for good, to a model that took longer than that to start. */
export function hearEveryMessage(model) {
  const plainWidget = Object.getPrototypeOf(Object.getPrototypeOf(model));
  model.comm?.on_msg(plainWidget._handle_comm_msg.bind(model));
}

/**
 * After a reload, an output looks for its model for two seconds. If the model comes at the wrong
 * moment, it says "model not found" and never tries again. That can happen at any time, as Jupyter
 * draws a long notebook's cells late, so this keeps watch until the widget has been shown.
 */
export async function showIfOverlooked(model) {
  while (model.comm_live && Object.keys(model.views).length === 0) {
    if ([...document.querySelectorAll(".jupyter-widgets")].some(gaveUp)) renderAgain(model);
    await pause();
  }
}

function renderAgain(model) {
  for (const { outputs } of model.widget_manager.context?.model.cells ?? []) {
    for (let place = 0; place < outputs?.length; place++) {
      const output = outputs.get(place);
      if (output.data[WIDGET_VIEW]?.model_id === model.model_id)
        outputs.set(place, output.toJSON());
    }
  }
}
