// A pair of labelled axes in real pixels, so that text keeps its size on any screen.
// Each kind of mark is one path, which keeps thousands of points quick to draw.
import { niceStep, scale, snap, ticks } from "./axes.js";
import { html, show, svg } from "./dom.js";

const CHARACTER = 8.5;
const FAR = 1e5;

const widest = (marks) => CHARACTER * Math.max(1, ...marks.map(({ text }) => text.length));
const pixel = (value) => Math.max(-FAR, Math.min(FAR, value)).toFixed(1);
const clamp = (value, [low, high]) => Math.max(low, Math.min(high, value));

export class Plot {
  constructor(name, title = "") {
    this.axes = svg("g", { class: "lsq-axes" });
    this.marks = svg("svg");
    this.picture = svg("svg", { role: "img", width: "100%" }, this.axes, this.marks);
    this.area = html("div", { class: "lsq-area" }, this.picture);
    this.title = html("div", { class: "lsq-plot-title" }, title);
    this.element = html("div", { class: "lsq-plot", "data-plot": name }, this.title, this.area);
  }

  /** A residual plot that has a row to itself is kept low, so that it fits under the data. */
  get stacked() {
    const { dataset, parentElement, offsetLeft } = this.element;
    return dataset.plot === "residuals" && offsetLeft === parentElement.firstChild.offsetLeft;
  }

  /** Each axis is `{range, label, log, whole}`. */
  frame(xAxis, yAxis) {
    // A plot that is hidden for now has no width to measure, so it keeps the size that it had.
    if (this.area.clientWidth) this.size = [this.area.clientWidth, this.stacked];
    const [width, stacked] = this.size ?? [480, false];
    const usual = clamp(Math.min(width * 0.85, window.innerHeight * 0.48), [240, 400]);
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
    for (const [name, value] of Object.entries(inner)) this.marks.setAttribute(name, value);
    this.marks.setAttribute("viewBox", Object.values(inner).join(" "));
    const rule = (value, d) => svg("path", { class: value === 0 ? "lsq-zero" : "lsq-gridline", d });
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
      svg("rect", { class: "lsq-border", ...inner }),
      svg("text", { class: "lsq-axis-label", x: (left + right) / 2, y: height - 7 }, xAxis.label),
      svg("text", { class: "lsq-axis-label", transform: sideways }, yAxis.label),
    );
  }

  draw(description, ...marks) {
    this.picture.setAttribute("aria-label", description);
    show(this.marks, ...marks);
  }

  /** Where a pointer or touch is, in the plot's pixels. */
  pixelsOf({ clientX, clientY }) {
    const corner = this.picture.getBoundingClientRect();
    return [clientX - corner.left, clientY - corner.top];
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
      return snap(inside, niceStep((axis.log ? inside : axis.range[1] - axis.range[0]) / 400));
    });
  }

  /** A point moved by key presses: a round step on a linear axis, a ratio on a logarithmic one. */
  nudged(point, presses) {
    return [this.xAxis, this.yAxis].map(({ range: [low, high], log }, i) => {
      if (!presses[i]) return point[i];
      if (log) return Number((point[i] * (high / low) ** (presses[i] / 60)).toPrecision(4));
      return Number((point[i] + presses[i] * niceStep((high - low) / 100)).toPrecision(15));
    });
  }

  #path(className, points, shape) {
    let d = "";
    for (const point of points) {
      const [px, py] = [this.x(point[0]), this.y(point[1])];
      if (point[1] !== null && Number.isFinite(px + py)) d += shape(px, py, point, d === "");
    }
    return svg("path", { class: className, d });
  }

  dots(className, points, radius = points.length > 300 ? 2 : points.length > 60 ? 4 : 6) {
    // Squares are far cheaper to paint, and look the same when small.
    const outline =
      radius <= 2
        ? `m-2 -2h4v4h-4z`
        : `m${-radius} 0a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
    return this.#path(className, points, (px, py) => `M${pixel(px)} ${pixel(py)}${outline}`);
  }

  diamonds(className, points, r = 8) {
    return this.#path(
      className,
      points,
      (px, py) => `M${pixel(px)} ${pixel(py - r)}l${r} ${r}l${-r} ${r}l${-r} ${-r}z`,
    );
  }

  crosses(className, points, r = 10) {
    return this.#path(
      className,
      points,
      (px, py) => `M${pixel(px - r)} ${pixel(py)}h${2 * r}m${-r} ${-r}v${2 * r}`,
    );
  }

  curve(className, points) {
    return this.#path(
      className,
      points,
      (px, py, _, first) => `${first ? "M" : "L"}${pixel(px)} ${pixel(py)}`,
    );
  }

  /** Upright segments, each `[x, y, other y]`, with a cap of half-width `cap` at both ends. */
  stems(className, segments, cap = 0) {
    return this.#path(className, segments, (px, py, segment) => {
      const end = this.y(segment[2]);
      const ends = [py, Number.isFinite(end) ? end : this.box.bottom].map(pixel);
      const caps = cap ? ends.map((y) => `M${pixel(px - cap)} ${y}h${2 * cap}`).join("") : "";
      return `M${pixel(px)} ${ends[0]}V${ends[1]}${caps}`;
    });
  }

  /** A true square on each segment: equal sides on the screen, whatever the axes' units. */
  squares(className, segments, slope) {
    return this.#path(className, segments, (px, py, segment) => {
      const end = this.y(segment[2]);
      const side = Math.abs(end - py);
      // Each square stands on the side of its residual that the line does not cross.
      const left = py < end === slope >= 0 ? px - side : px;
      return `M${pixel(left)} ${pixel(Math.min(py, end))}h${pixel(side)}v${pixel(side)}h${pixel(-side)}z`;
    });
  }

  /** Text beside a point, on whichever side has the room. */
  label([x, y], text, { dx = 10, dy = -10, anchor } = {}) {
    const { left, right, top, bottom } = this.box;
    const flip =
      !anchor && this.x(x) + dx + text.length * CHARACTER > right && this.x(x) > (left + right) / 2;
    const at = {
      x: this.x(x) + (flip ? -dx : dx),
      y: clamp(this.y(y) + dy, [top + 16, bottom - 6]),
    };
    if (!Number.isFinite(at.x + at.y)) return null;
    return svg(
      "text",
      { class: "lsq-label", ...at, "text-anchor": anchor ?? (flip ? "end" : "start") },
      text,
    );
  }
}
