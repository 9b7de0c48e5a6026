// A widget outside Jupyter: on a lesson's page with no Python, or with another way to reach Python.
import { html } from "./dom.js";
import { mount } from "./frame.js";

/**
 * `state` has the widget's `setup`, `work` and `result`. Messages for Python go to `send`, and the
 * data of those from Python are given to `hear`. With no `send` there is no Python, and `wayOn` is
 * what the student is offered where it is needed.
 */
export async function mountWidget(element, state, send, wayOn) {
  const { folder } = JSON.parse(state.setup);
  const { default: build } = await lsqImport(`${folder}/js/${folder}.js`);
  const listeners = {};
  const model = {
    send,
    comm_live: Boolean(send),
    widget_manager: {},
    get: (name) => state[name],
    on: (name, listener) => (listeners[name] = listener),
  };
  function hear({ method, content, state: changes = {} }) {
    if (method === "custom") listeners["msg:custom"](content);
    Object.assign(state, changes);
    if ("result" in changes) listeners["change:result"]();
  }
  const alone = (work, say) => withoutPython(work, build(work, say), wayOn);
  mount(element, model, send ? build : alone);
  return { work: model.work, hear };
}

/**
 * A widget's `needsPython` is true unless it says otherwise, and then its controls are disabled.
 * It may instead be false, or words for the one part that needs Python.
 */
function withoutPython(work, built, wayOn) {
  const { needsPython = true, element } = built;
  const note = (text) => html("p", "lsq-needs-python", `${text} `, wayOn);
  if (needsPython !== true && work.openFormat1()) {
    return { ...built, element: [needsPython && note(`${needsPython} needs Python.`), element] };
  }
  const whole =
    work.fresh && !work.browser?.readFormat1()
      ? "This widget needs Python, so you cannot change it here."
      : "Your entries are kept, but this widget needs Python to show them in full.";
  return { ...built, element: [note(whole), html("fieldset", { class: "lsq-still", disabled: "" }, element)] };
}
