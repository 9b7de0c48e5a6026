// The extension is installed apart from the widgets, so it cannot import their helpers.

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  // Without this, "d d" on a radio button deletes the notebook cell.
  node.dataset.lmSuppressShortcuts = true;
  // A long press must offer the phone's Paste, and not Jupyter's Delete Cell.
  node.dataset.jpSuppressContextMenu = true;
  node.append(...children);
  return node;
}

export const button = (label, onclick) => element("button", { type: "button", onclick }, label);

/** A line that a screen reader reads out when it changes. */
export const statusLine = () => element("p", { role: "status" });
