// Brings a student's notebook up to the published one, cell by cell, and loses nothing of theirs.
// The notebook remembers a fingerprint of each cell as it was given, which tells who changed it.

const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";

export const textOf = (cell) => [cell.source].flat().join("");
export const isAnswer = (metadata) => Boolean(metadata.nbgrader?.solution);
const newId = () => `own-${Math.random().toString(36).slice(2)}`;
const isLive = (output) => WIDGET_VIEW in (output.data ?? {});

/** FNV-1a. Pages on plain http have no crypto.subtle. */
function fingerprint(cell) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(textOf(cell)))
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}

/** A widget's output points into a Python that has ended with its page. */
export function withoutLiveViews(notebook) {
  const copy = structuredClone(notebook);
  for (const output of copy.cells.flatMap((cell) => cell.outputs ?? []))
    delete output.data?.[WIDGET_VIEW];
  return copy;
}

const gradeId = (cell) => cell.metadata.nbgrader?.grade_id;

// How a student's cell is known for a published one, surest first. The grader goes by `grade_id`,
// which outlasts a cell that the instructor makes again. Old programs save cells without ids.
const MATCHES = [
  (mine, theirs) => mine.id === theirs.id && gradeId(mine) === gradeId(theirs),
  (mine, theirs) => gradeId(mine) && gradeId(mine) === gradeId(theirs),
  (mine, theirs) => (mine.id ? mine.id === theirs.id : textOf(mine) === textOf(theirs)),
];

/** By cell, the id of the published cell that it is. No id is given twice. */
export function publishedIds(cells, published) {
  const ids = new Map();
  const unmatched = new Set(published.cells);
  for (const matches of MATCHES) {
    for (const theirs of unmatched) {
      const mine = cells.find((cell) => !ids.has(cell) && matches(cell, theirs));
      if (!mine) continue;
      ids.set(mine, theirs.id);
      unmatched.delete(theirs);
    }
  }
  return ids;
}

function note(source) {
  return { cell_type: "markdown", id: newId(), metadata: {}, source };
}

function unedited(mine, theirs) {
  const ran = mine.outputs?.length > 0 && !mine.outputs.some(isLive);
  if (theirs.cell_type !== "code") return theirs;
  if (textOf(mine) === textOf(theirs) && ran)
    return { ...mine, id: theirs.id, metadata: theirs.metadata };
  return { ...theirs, execution_count: mine.execution_count ?? theirs.execution_count };
}

function changedByBoth(mine, theirs) {
  if (isAnswer(theirs.metadata)) {
    const quoted = textOf(theirs).replace(/^/gm, "    ");
    const words = "**Your instructor has changed how the answer above starts.** It is now:";
    return [mine, note(`${words}\n\n${quoted}`)];
  }
  const words = "**Your instructor has changed the cell above.** Here is your own version of it:";
  return [theirs, note(words), { ...mine, id: newId(), metadata: {} }];
}

/**
 * `changed`: the instructor's cells differ from those that the student was given.
 * `displaced`: one that was changed or removed was code, so its widget may have held entries.
 */
export function bringUpToDate(saved, published) {
  const mine = saved ?? { cells: [], metadata: {} };
  const given = mine.metadata.lsq_site?.given ?? {};
  const now = Object.fromEntries(published.cells.map((cell) => [cell.id, fingerprint(cell)]));
  const isAsGiven = (cell) => fingerprint(cell) === given[cell.id];
  const ids = publishedIds(mine.cells, published);

  // The student's own cells stay after the published cell that they followed.
  const counterparts = new Map();
  const following = new Map([[null, []]]);
  let last = null;
  for (const cell of mine.cells) {
    const id = ids.get(cell);
    if (id) {
      counterparts.set(id, cell);
      following.set((last = id), []);
    } else if (!isAsGiven(cell)) {
      following.get(last).push({ ...cell, id: !cell.id || cell.id in now ? newId() : cell.id });
    }
  }

  function merged(theirs) {
    const cell = counterparts.get(theirs.id);
    const start = given[cell?.id ?? theirs.id];
    const reissued = start !== now[theirs.id];
    if (!cell) return reissued || theirs.metadata.nbgrader ? [theirs] : [];
    if (isAsGiven(cell) || textOf(cell) === textOf(theirs)) return [unedited(cell, theirs)];
    const edited = { ...cell, id: theirs.id, metadata: theirs.metadata };
    // Of an answer that was brought from elsewhere, nothing says that its start has changed.
    const settled = !reissued || (isAnswer(theirs.metadata) && !start);
    return settled ? [edited] : changedByBoth(edited, theirs);
  }

  const cells = [
    ...following.get(null),
    ...published.cells.flatMap((cell) => [...merged(cell), ...(following.get(cell.id) ?? [])]),
  ];
  const metadata = { ...published.metadata, ...mine.metadata, lsq_site: { given: now } };
  const outdated = (id) => id in given && given[id] !== now[id];
  return {
    notebook: withoutLiveViews({ ...published, metadata, cells }),
    changed: Object.keys(given).length > 0 && JSON.stringify(given) !== JSON.stringify(now),
    displaced: mine.cells.some((cell) => cell.cell_type === "code" && outdated(cell.id)),
  };
}
