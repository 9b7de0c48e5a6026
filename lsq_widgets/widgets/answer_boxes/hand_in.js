// The Hand in button: runs the homework, has Python list what is missing, and offers the file.
import { button, element, statusLine } from "./dom.js";
import { run } from "./running.js";

/** Returns what the form's main button does, and then the form's contents. */
export function handIn(panel) {
  const { content, context, sessionContext } = panel;
  const name = () => context.path.split("/").at(-1);
  // Taken from the page and not from the server, so it is current even if the server has died.
  const file = () =>
    new File([context.model.toString()], name(), { type: "application/x-ipynb+json" });
  const download = () =>
    element("a", { href: URL.createObjectURL(file()), download: name() }).click();
  // Chrome offers to share any file, and then refuses a notebook. AbortError is the student's Cancel.
  const share = () =>
    navigator
      .share({ files: [file()] })
      .catch((error) => error.name === "AbortError" || download());

  const report = statusLine();
  const offers = element(
    "p",
    { hidden: true },
    "Your homework is not handed in until you upload its file where your instructor asks.\n",
    button("Download my homework", download),
  );
  if (navigator.canShare?.({ files: [file()] })) offers.append(button("Share", share));

  async function review() {
    offers.hidden = false; // at once, as Python may never answer
    await run(panel, content.widgets, report);
    const cells = context.model.toJSON().cells.map((cell) => ({ ...cell, outputs: [] }));
    const marked = content.widgets
      .flatMap((cell) => [...cell.node.querySelectorAll("form [aria-invalid=true]")])
      .map(
        (input) =>
          `The box “${input.previousSibling.textContent}” holds “${input.value}”, which is not a number.`,
      );
    // JSON's strings and lists are also Python's.
    const given = JSON.stringify([JSON.stringify({ cells }), marked]);
    const code = `from lsq_widgets import HandIn; HandIn(*${given})`;
    const request = sessionContext.session.kernel.requestExecute({ code });
    request.onIOPub = ({ content }) => report.append(content.text ?? content.evalue ?? "");
    await request.done;
    report.scrollIntoView({ block: "center" }); // the replies above have pushed it down
  }
  return [review, element("button", {}, "Hand in"), report, offers];
}
