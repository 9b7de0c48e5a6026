// Two tabs, reloads, restarts and the instructor's edits, in a seeded order. The product's own
// clock and random numbers are left alone.
import assert from "node:assert/strict";
import test from "node:test";
import { newFolder, newStorage, newTab, run } from "./kernel.js";

const RUNS = Number(process.env.LSQ_RUNS ?? 12);
const STEPS = 40;

const tableOf = (version) => version.rows.join(" ");

class Classroom {
  /** Every table that a student or the instructor has made, as a whole. */
  entered = new Set();
  /** For each table that a student made, the tables that it was made from. */
  madeFrom = new Map();
  /** The tables that a message has offered, or that were on show when a student changed them. */
  accountedFor = new Set();
  folder = newFolder();
  #number = 100;

  constructor(pick, browsers) {
    this.pick = pick;
    const storages = [newStorage(), newStorage()];
    this.tabs = [0, 1].map((i) => ({ page: newTab(storages[i % browsers]) }));
    this.editLesson();
  }

  /** No number is used twice, so a mixture of two tables is never one that was entered. */
  next = () => String(this.#number++);

  editLesson() {
    const [a, b] = [this.next(), this.next()];
    this.lesson = { code: `DataTable([1, 2], [${a}, ${b}], curves=False)`, table: `1,${a} 2,${b}` };
    this.entered.add(this.lesson.table);
  }

  async runCell(tab) {
    const widget = await run(this.lesson.code, { folder: this.folder });
    this.show(tab, Object.assign(widget, { start: this.lesson.table }));
  }

  show(tab, widget) {
    if (tab.work) tab.work.model.comm_live = false;
    const work = widget.open(tab.page);
    Object.assign(tab, { widget, work });
    const look = () => work.model.comm_live && this.look(tab);
    work.listeners.add(look);
    look();
  }

  /** What the student sees, each time that the widget is drawn. */
  look(tab) {
    const { work, shown } = tab;
    const table = tableOf(work.now);
    const offered = work.replaced.map(tableOf);
    for (const each of offered) this.accountedFor.add(each);
    if (tab.editing) return;
    assert.ok(this.entered.has(table), `nobody entered ${table}`);
    // What this tab's student made may leave the screen only with a message that offers it.
    if (shown?.isOwn && shown.table !== table) {
      assert.ok(offered.includes(shown.table), `${shown.table} went with no message`);
    }
    if (shown?.table !== table) tab.shown = { table };
    // Sample data on show are those of the cell's code. Any others are the student's.
    if (!this.madeFrom.has(table) && table !== tab.widget.start) assert.ok(work.startChanged);
  }

  edit(tab, action) {
    const { work } = tab;
    work.readBrowser(); // A tab that is asleep has a test of its own.
    const before = tableOf(work.now);
    this.accountedFor.add(before);
    tab.editing = true;
    const made = action(work);
    tab.editing = false;
    if (made) {
      this.entered.add(made);
      this.madeFrom.set(made, before);
      tab.shown = { table: made, isOwn: true };
    } else tab.shown = null;
    this.look(tab);
  }

  write(tab, change) {
    this.edit(tab, (work) => {
      const rows = change(work.now.rows);
      work.commit({ rows });
      return tableOf({ rows });
    });
  }

  actions(tab, other) {
    const type = () => this.write(tab, (rows) => rows.with(0, rows[0].with(1, this.next())));
    const deliver = () => tab.widget.inbox.length && tab.widget.step();
    const reload = () => {
      Object.assign(tab, { page: newTab(tab.page.localStorage), shown: null });
      this.show(tab, this.pick(2) ? tab.widget : other.widget);
    };
    return [
      ...[type, type, type, deliver, deliver, deliver, reload],
      () => this.write(tab, () => [0, 1, 2].map(() => [this.next(), this.next()])),
      () => this.edit(tab, (work) => work.undo()),
      () => this.edit(tab, (work) => (work.startChanged ? work.reset() : work.redo())),
      () => tab.work.readBrowser(),
      () => this.runCell(tab),
      () => this.editLesson(),
      () => (tab.widget.inbox.length = 0), // The link drops what was on its way.
    ];
  }
}

for (const browsers of [1, 2]) {
  test(`in ${browsers} browsers, nothing is invented, and nothing goes without a message`, async () => {
    for (let seed = 1; seed <= RUNS; seed++) {
      let state = seed * 7919;
      const pick = (count) => (state = (state * 48271) % 2147483647) % count;
      const room = new Classroom(pick, browsers);
      const { tabs } = room;
      await room.runCell(tabs[0]);
      room.show(tabs[1], tabs[0].widget);
      for (let step = 0; step < STEPS; step++) {
        const who = pick(2);
        const actions = room.actions(tabs[who], tabs[1 - who]);
        await actions[pick(actions.length)]();
      }

      for (const tab of [...tabs, ...tabs]) {
        await room.runCell(tab);
        await tab.widget.deliver();
      }
      const [last, ...others] = tabs.flatMap(({ work, widget }) => [work.now, widget.work].map(tableOf));
      assert.deepEqual(others, [last, last, last], `seed ${seed}`);
      assert.equal(tabs[0].work.result.points.join(" "), last);
      const lost = [...room.madeFrom.keys()].filter((each) => each !== last && !room.accountedFor.has(each));
      assert.deepEqual(lost, [], `seed ${seed}`);
    }
  });
}
