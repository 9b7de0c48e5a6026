// DataTable: the grid on one side, what Python makes of it on the other.
import { historyButtons, predictionBox } from "../shared/controls.js";
import { curvePicker } from "../shared/curve_picker.js";
import { button, html, scrollBox, setText, setValue, show } from "../shared/dom.js";
import { axesAround, drawData, drawResiduals } from "../shared/fit_chart.js";
import { grid } from "./grid.js";
import { Plot } from "../shared/plot.js";
import { readout } from "../shared/readouts.js";
import { linearisedPlot } from "../shared/side_plots.js";
import { tableFiles } from "./table_files.js";

const ROLES = { xColumn: "x is", yColumn: "y is", sigmaColumn: "σ is" };

function columnPicker(work) {
  function choose(key, value) {
    const column = value === "" ? null : Number(value);
    // Taking a column from another role hands that role this one's old column.
    const holder = Object.keys(ROLES).find(
      (other) => other !== key && column !== null && work.now[other] === column,
    );
    const spare = work.now.headers.findIndex(
      (_, each) => !Object.keys(ROLES).some((role) => work.now[role] === each),
    );
    work.commit({ ...(holder && { [holder]: work.now[key] ?? spare }), [key]: column });
  }
  const selects = Object.keys(ROLES).map((key) => [
    key,
    html("select", { onchange: (event) => choose(key, event.target.value) }),
  ]);
  const element = html(
    "div",
    { class: "lsq-row" },
    selects.map(([key, select]) => html("label", {}, ROLES[key], select)),
  );
  let listed = null;
  function draw() {
    const { headers } = work.now;
    element.hidden = headers.length <= 2;
    for (const [key, select] of selects) {
      if (listed !== headers) {
        const columns = headers.map((name, value) =>
          html("option", { value }, name || `column ${value + 1}`),
        );
        show(select, key === "sigmaColumn" && html("option", { value: "" }, "not used"), columns);
      }
      setValue(select, work.now[key] ?? "");
    }
    listed = headers;
  }
  return { element, draw };
}

function leftOutNotice(work, cells) {
  const text = html("span");
  const problems = () => (work.fresh && work.result.problems) || [];
  function deleteMarked() {
    const marked = new Set(problems().map(({ row }) => row));
    const rows = work.now.rows.filter((_, row) => !marked.has(row));
    work.commit({ rows: rows.length ? rows : [work.now.headers.map(() => "")] });
    cells.goTo(0, work.now.xColumn);
  }
  const showFirst = () =>
    problems()
      .slice(0, 1)
      .forEach(({ row, column }) => cells.goTo(row, column));
  const actions = [button("Show me", showFirst), button("Delete marked rows", deleteMarked)];
  const element = html("div", { class: "lsq-left-out lsq-row" }, text, actions);
  function draw() {
    element.hidden = !work.result.leftOut;
    setText(text, `⚠ ${work.result.leftOut}`);
  }
  return { element, draw };
}

function workingSection(work) {
  const body = scrollBox("The full working");
  const ontoggle = () =>
    element.open !== work.now.working && work.commit({ working: element.open });
  const element = html(
    "details",
    { class: "lsq-working", ontoggle },
    html("summary", {}, "The full working"),
    body,
  );
  let markup = "";
  let open = null;
  function draw() {
    if (open !== work.now.working) element.open = open = work.now.working;
    if (markup !== work.result.working) body.innerHTML = (markup = work.result.working) ?? "";
  }
  return { element, draw };
}

export default function build(work, say) {
  const cells = grid(work, say);
  const files = tableFiles(work, () => cells.goTo(0, work.now.xColumn));
  const blankRows = () => Array.from({ length: 3 }, () => ["", ""]);
  const clear = () =>
    work.commit({
      headers: ["", ""],
      rows: blankRows(),
      xColumn: 0,
      yColumn: 1,
      sigmaColumn: null,
    });
  const swap = () => work.commit({ xColumn: work.now.yColumn, yColumn: work.now.xColumn });
  function addSigma() {
    const { headers, rows } = work.now;
    work.commit({
      headers: [...headers, "σ"],
      rows: rows.map((row) => [...row, ""]),
      sigmaColumn: headers.length,
    });
    cells.goTo(0, headers.length);
  }
  const sigmaButton = button("Add error bars", addSigma);
  const [history, columns, leftOut] = [
    historyButtons(work),
    columnPicker(work),
    leftOutNotice(work, cells),
  ];
  const picker = curvePicker(work, () => work.options.curves);
  const [plot, residuals, linearised] = [new Plot("data"), new Plot("residuals"), linearisedPlot()];
  const plots = html(
    "div",
    { class: "lsq-plots" },
    plot.element,
    linearised.element,
    residuals.element,
  );
  const readouts = html("div", { class: "lsq-readouts" });
  const verdict = html("p", { class: "lsq-verdict" });
  const prediction = predictionBox(work);
  const working = workingSection(work);

  const element = html(
    "div",
    {},
    html(
      "div",
      { class: "lsq-row lsq-toolbar" },
      files.buttons,
      button("Clear", clear),
      history.element,
    ),
    files.message,
    columns.element,
    html(
      "div",
      { class: "lsq-beside" },
      html(
        "div",
        { class: "lsq-entry", onpaste: files.onPaste },
        cells.element,
        html(
          "div",
          { class: "lsq-row" },
          button("Add row", cells.addRow),
          button("Swap x and y", swap),
          sigmaButton,
        ),
        leftOut.element,
        html(
          "p",
          { class: "lsq-hint" },
          "Type, or paste columns from a spreadsheet into the first cell. Paste lower down to add or change rows.",
        ),
      ),
      html(
        "div",
        { class: "lsq-outcome" },
        picker.element,
        readouts,
        verdict,
        plots,
        prediction.element,
      ),
    ),
    working.element,
  );

  let drawn = [];
  function drawPlots() {
    const { result, now } = work;
    const { fit, byLogs, points = [], labels = { xLabel: "x", yLabel: "y" } } = result;
    // Typing redraws the grid at once; thousands of points wait until they have changed.
    const inputs = [result, plots.clientWidth, now.logX, now.logY];
    if (inputs.every((input, i) => input === drawn[i])) return;
    drawn = inputs;
    const curves = [byLogs, fit].filter(Boolean);
    const scene = {
      points,
      curves,
      residuals: fit?.residuals ?? [],
      prediction: result.prediction,
    };
    linearised.element.hidden = !byLogs;
    plot.frame(
      ...axesAround(points, [result.prediction?.point].filter(Boolean), { ...labels, ...now }),
    );
    setText(plot.title, result.thinned ?? "");
    drawData(plot, points.length > 2000 ? { ...scene, residuals: [] } : scene);
    drawResiduals(residuals, plot.xAxis, result.residuals ?? scene.residuals, "fit");
    linearised.draw(byLogs, scene, labels);
    show(readouts, curves.toReversed().map(readout));
    setText(verdict, result.error ?? result.verdict ?? "");
    verdict.classList.toggle("lsq-problem", Boolean(result.error));
  }

  function draw() {
    for (const part of [cells, files, history, columns, picker, leftOut, working]) part.draw();
    sigmaButton.hidden = !work.options.curves || work.now.headers.length > 2;
    drawPlots();
    prediction.draw(work.fresh && work.result.prediction);
  }
  return { element, draw };
}
