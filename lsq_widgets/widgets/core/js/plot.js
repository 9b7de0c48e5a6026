// A pair of labelled axes in real pixels, so that text keeps its size on any screen.
// Each kind of mark is one path, which keeps thousands of points quick to draw.
import { niceStep, scale, snap, stepAlong, ticks } from "./axes.js";
import { html, show, svg } from "./dom.js";
import { pointText } from "./numbers.js";

const CHARACTER = 8.5;
const FAR = 1e5;

const widest = (marks) => CHARACTER * Math.max(1, ...marks.map(({ text }) => text.length));
const clamp = (value, [low, high]) => Math.max(low, Math.min(high, value));
const pixel = (value) => clamp(value, [-FAR, FAR]).toFixed(1);

export class Plot {
  constructor(name, title) {
    this.axes = svg("g", "lsq-axes");
    this.picture = svg("svg", { role: "img", width: "100%" }, this.axes);
    this.area = html("div", "lsq-area", this.picture);
    const heading = html("div", "lsq-plot-title", title);
    this.element = html("div", { class: "lsq-plot", "data-plot": name }, heading, this.area);
  }

  /** Each axis is `{range, label, log, whole}`. */
  frame(xAxis, yAxis) {
    const { dataset, offsetLeft, parentElement } = this.element;
    // A plot that is hidden for now has no width to measure, so it keeps the size that it had.
    if (this.area.clientWidth) {
      this.width = this.area.clientWidth;
      // A residual plot that has a row to itself is kept low, so that it fits under the data.
      this.stacked = dataset.plot === "residuals" && offsetLeft === parentElement.firstChild.offsetLeft;
    }
    const { width = 480, stacked } = this;
    const asked = parseFloat(getComputedStyle(this.area).getPropertyValue("--plot-height"));
    const usual = asked || clamp(Math.min(width * 0.85, window.innerHeight * 0.48), [240, 400]);
    const height = stacked ? 190 : Math.round(usual);
    const key = JSON.stringify([xAxis, yAxis, width, height]);
    if (key === this.key) return;
    Object.assign(this, { key, xAxis, yAxis });

    const [top, bottom, right] = [8, height - 48, width - 12];
    const yTicks = ticks(yAxis, (bottom - top) / 36);
    const left = Math.round(Math.max(54, 34 + widest(yTicks)));
    const xTicks = ticks(xAxis, (right - left) / Math.max(42, 18 + widest(ticks(xAxis, 6))));
    this.x = scale(xAxis, left, right);
    this.y = scale(yAxis, bottom, top);
    this.box = { left, right, top, bottom };

    const inner = { x: left, y: top, width: right - left, height: bottom - top };
    this.picture.setAttribute("height", height);
    // Printing changes the width with no time to draw again, so the picture is scaled.
    this.picture.setAttribute("viewBox", `0 0 ${width} ${height}`);
    // The marks have a picture of their own, which cuts them off at the border.
    this.marks = svg("svg", { ...inner, viewBox: Object.values(inner).join(" ") });
    const rule = (value, d) => svg("path", { class: value === 0 ? "lsq-edge" : "lsq-gridline", d });
    const sideways = `translate(16 ${(top + bottom) / 2}) rotate(-90)`;
    show(
      this.axes,
      xTicks.map(({ value, text }) => [
        rule(value, `M${this.x(value)} ${top}V${bottom}`),
        this.x(value) + (text.length * CHARACTER) / 2 < width &&
          svg("text", { x: this.x(value), y: bottom + 19, "text-anchor": "middle" }, text),
      ]),
      yTicks.map(({ value, text }) => [
        rule(value, `M${left} ${this.y(value)}H${right}`),
        svg("text", { x: left - 7, y: this.y(value) + 5, "text-anchor": "end" }, text),
      ]),
      svg("rect", { class: "lsq-edge", ...inner }),
      svg("text", { class: "lsq-axis-label", x: (left + right) / 2, y: height - 7 }, xAxis.label),
      svg("text", { class: "lsq-axis-label", transform: sideways }, yAxis.label),
      this.marks,
    );
  }

  /** For a screen reader. */
  describe(points) {
    const listed = points.map(pointText).join(", ") || "none";
    return `Plot of ${this.yAxis.label} against ${this.xAxis.label}. Points: ${listed}.`;
  }

  draw(description, ...marks) {
    this.picture.setAttribute("aria-label", description);
    show(this.marks, ...marks);
  }

  /** Where a pointer or touch is, in the plot's pixels. */
  pixelsOf({ clientX, clientY }) {
    const corner = this.picture.getBoundingClientRect();
    // A projector's view enlarges the whole widget.
    const zoom = corner.width / this.width;
    return [(clientX - corner.left) / zoom, (clientY - corner.top) / zoom];
  }

  /** Where a point is drawn, or the nearest place to that inside the axes. */
  pixelsWithin([x, y]) {
    return [this.x(clamp(x, this.xAxis.range)), this.y(clamp(y, this.yAxis.range))];
  }

  /** How many pixels lie between a point and a pixel. */
  distance(point, [px, py]) {
    const [x, y] = this.pixelsWithin(point);
    return Math.hypot(x - px, y - py);
  }

  /** Whether a pixel is inside the axes, and not among their labels. */
  holds([px, py]) {
    const { left, right, top, bottom } = this.box;
    return px >= left && px <= right && py >= top && py <= bottom;
  }

  /** The tidy data values at a pixel, kept inside the axes. */
  dataAt([px, py]) {
    return [
      [this.x.invert(px), this.xAxis],
      [this.y.invert(py), this.yAxis],
    ].map(([value, axis]) => {
      const inside = clamp(value, axis.range);
      return snap(inside, axis.log ? niceStep(inside / 400) : stepAlong(axis, 400));
    });
  }

  /** A point moved by key presses: a round step on a linear axis, a ratio on a logarithmic one. */
  nudged(point, presses) {
    return [this.xAxis, this.yAxis].map((axis, i) => {
      const [low, high] = axis.range;
      if (!presses[i]) return point[i];
      if (axis.log) return Number((point[i] * (high / low) ** (presses[i] / 60)).toPrecision(4));
      return Number((point[i] + presses[i] * stepAlong(axis, 100)).toPrecision(15));
    });
  }

  /**
   * `outline` gives one point's part of the path. `shape` says how it is painted, and is a name in
   * plots.css. `styles` are names there or in styles.py.
   */
  #mark(shape, styles, points, outline) {
    let d = "";
    let afterGap = true;
    for (const point of points) {
      const [px, py] = [this.x(point[0]), this.y(point[1])];
      const placed = point[1] !== null && Number.isFinite(px + py);
      if (placed) d += outline(`${pixel(px)} ${pixel(py)}`, point, afterGap);
      afterGap = !placed;
    }
    return svg("path", { class: `lsq-${shape} lsq-${styles.replaceAll(" ", " lsq-")}`, d });
  }

  dots(styles, points) {
    const r = points.length > 20 ? 4 : 6;
    const circle = `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
    // Squares are far cheaper to paint, and look the same when small.
    const dot = points.length > 300 ? "m-2 -2h4v4h-4z" : circle;
    return this.#mark("dots", styles, points, (at) => `M${at}${dot}`);
  }

  diamonds(styles, points) {
    return this.#mark("dots", styles, points, (at) => `M${at}m0 -8l8 8l-8 8l-8 -8z`);
  }

  crosses(styles, points) {
    return this.#mark("curve", styles, points, (at) => `M${at}m-10 0h20m-10 -10v20`);
  }

  /** It breaks where a y is null, as at a pole. */
  curve(styles, points, shape = "curve") {
    return this.#mark(shape, styles, points, (at, _, afterGap) => `${afterGap ? "M" : "L"}${at}`);
  }

  /** A shaded area. */
  patch(styles, corners) {
    return this.curve(styles, corners, "patch");
  }

  /** Upright segments, each `[x, y, other y]`, with a cap at both ends if `capped`. */
  stems(styles, segments, capped = false) {
    const cap = capped ? "m-7 0h14m-7 0" : "";
    return this.#mark("stems", styles, segments, (at, point) => {
      const end = this.y(point[2]);
      return `M${at}${cap}V${pixel(Number.isFinite(end) ? end : this.box.bottom)}${cap}`;
    });
  }

  /** A true square on each segment: equal sides on the screen, whatever the axes' units. */
  squares(styles, segments, slope = 1) {
    return this.#mark("patch", `squares ${styles}`, segments, (at, [, y, fitted]) => {
      const down = this.y(fitted) - this.y(y);
      // Each square stands on the side of its residual that the line does not cross.
      const across = slope >= 0 ? -down : down;
      return `M${at}h${pixel(across)}v${pixel(down)}h${pixel(-across)}z`;
    });
  }

  /** The marks and labels that Python has described, as plots.py explains. */
  described({ marks = [], labels = [] }) {
    return [
      marks.map(({ shape, style, points }) => this[shape](style, points)),
      labels.map((label) => this.label(...label)),
    ];
  }

  /** Text beside a point, on whichever side has the room. */
  label(point, text, { dx = 10, dy = -10, anchor } = {}) {
    const { left, right, top, bottom } = this.box;
    const [px, width] = [this.x(point[0]), text.length * CHARACTER];
    const flip = !anchor && px + dx + width > right && px > (left + right) / 2;
    let x = px + dx;
    // On a phone neither side may have the room. The text then moves in, so that none is cut off.
    if (flip) x = Math.max(px - dx, left + width);
    else if (!anchor) x = Math.min(x, Math.max(left, right - width));
    const y = clamp(this.y(point[1]) + dy, [top + 16, bottom - 6]);
    if (!Number.isFinite(x + y)) return null;
    anchor ??= flip ? "end" : "start";
    return svg("text", { class: "lsq-label", x, y, "text-anchor": anchor }, text);
  }
}
