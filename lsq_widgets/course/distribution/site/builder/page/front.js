// The front page: a warning if work cannot be kept, and a way to leave nothing on a shared computer.
import { browserKeepsWork, eraseWork, NOT_KEPT } from "./storage.js";

const QUESTION =
  "Erase all your lessons, homework and files of this course from this browser? " +
  "Download what you need first: this cannot be undone.";

const byId = (id) => document.getElementById(id);

byId("erase").onclick = async () => {
  if (!confirm(QUESTION)) return;
  byId("erased").textContent = await eraseWork().then(
    () => "Your work is erased from this browser.",
    () => "Not erased yet. Close the course’s other tabs, then press this again.",
  );
};
if (!(await browserKeepsWork())) {
  byId("warning").textContent = NOT_KEPT;
  byId("kept").hidden = true;
}
