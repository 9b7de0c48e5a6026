// What the lesson page works out with no Python, for tests/widgets/test_page_numbers.py.
// It reads a list of [state, changes] from stdin, and writes what each widget then shows.
import { readFileSync } from "node:fs";
import { Work } from "../../lsq_widgets/widgets/core/js/work.js";
import { products, regressionLines, shownR } from "../../lsq_widgets/widgets/correlation/js/state.js";
import { explorerScene } from "../../lsq_widgets/widgets/explorer/js/scene.js";
import { shortcuts, shownFigures } from "../../lsq_widgets/widgets/ranks/js/state.js";

const RANGES = [[0, 1], [0, 1]];
const SHOWN = {
  explorer: (work) => explorerScene(work, (name) => work.options.show.includes(name), RANGES[0]),
  correlation(work) {
    const r = shownR(work);
    if (r.value === null) return { r };
    const { points } = work.now;
    return { r, products: products(points, RANGES).text, lines: regressionLines(points, RANGES) };
  },
  ranks(work) {
    const figures = shownFigures(work);
    return { ...figures, shortcuts: shortcuts(figures.ranks) };
  },
};

const shown = JSON.parse(readFileSync(0, "utf8")).map(([state, changes]) => {
  const work = new Work({ widget_manager: {}, get: (name) => state[name], on() {} }, {});
  work.commit(changes);
  return SHOWN[work.folder](work);
});
console.log(JSON.stringify(shown));
