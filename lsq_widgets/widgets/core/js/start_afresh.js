// The footer that erases a student's entries before the next person sits down.
import { button, html, show } from "./dom.js";

/** Sent to this page's other widgets. Other tabs hear from the browser's storage itself. */
export const ERASED = "lsq-widgets-erased";

const QUESTION = "Erase the entries in every widget of the notebooks in this folder?";
const FILES_REMAIN =
  "Erased from this browser, but Python is not running, so any copy in its folder .lsq_saved " +
  "remains. To erase that too, run the notebook's first code cell and then this one.";
const NOTEBOOKS_REMAIN =
  "Still here: your homework, cells that you edited, and what cells have printed or drawn.";

export function startAfresh(work, say) {
  const footer = html("div", "lsq-footer lsq-row");
  const open = button("Start afresh…", ask, "lsq-link");
  const rest = (text = "Your entries are kept on this device.") => show(footer, text, open);
  function close(text) {
    rest(text);
    open.focus();
  }
  async function erase() {
    const erased = work.eraseAll();
    window.dispatchEvent(new Event(ERASED));
    close("Erasing…");
    const outcome = `${(await erased) ? "The entries are erased." : FILES_REMAIN} ${NOTEBOOKS_REMAIN}`;
    close(html("p", "lsq-warning", outcome));
    say(outcome);
  }
  function ask() {
    const keep = button("Keep", () => close());
    show(footer, QUESTION, button("Erase all", erase), keep);
    keep.focus();
    say(QUESTION);
  }
  rest();
  return footer;
}
