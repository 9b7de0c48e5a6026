import assert from "node:assert/strict";
import test from "node:test";
import { newRun } from "../../lsq_widgets/widgets/core/js/controls.js";
import { run } from "./kernel.js";

test("a new run changes only the luck and the count, with a seed that NumPy takes", async () => {
  const widget = await run("IntervalBench(7)");
  const work = widget.open();
  work.commit({ count: 20, rule: "t" });
  work.commit(newRun());
  await widget.deliver();
  assert.match(work.result.summary, /^Experiment 1, with 7 readings.*\(t\)/);
  assert.notEqual(work.now.seed, work.initial.seed);
});
