// A DataTable's cells, and what each edit changes in them. Nothing here touches the page.
// An edit returns only the entries that change, and keeps each untouched row as the same array.
//
//   sigmaFor    the column that the error bars were entered for, or null if that is gone or in doubt
//   leftOut     the rows that are not to be fitted
//   olderCells  [row, column] of each value that a shorter paste left standing under it

export const PARTS = { xColumn: "x", yColumn: "y", sigmaColumn: "σ" };
const LONGEST_WITH_WORKING = 1000;

export const isBlank = (row) => row.every((cell) => !cell.trim());
const blanks = (count) => Array(count).fill("");
const widened = (cells, width) =>
  cells.length < width ? [...cells, ...blanks(width - cells.length)] : cells;

/** Error bars say nothing about another quantity, so they wait until their own column is y. */
export const isSigmaAside = (table) =>
  table.sigmaColumn !== null && table.sigmaFor !== table.yColumn;

/** "xColumn", "yColumn", "sigmaColumn", or undefined for a column that is not in use. */
export const partOf = (table, column) =>
  Object.keys(PARTS).find(
    (key) => table[key] === column && !(key === "sigmaColumn" && isSigmaAside(table)),
  );

export const columnName = (table, column) => PARTS[partOf(table, column)] ?? `column ${column + 1}`;

/** The one σ for all rows, if this is its column. It stands in for what the cells hold. */
export const forAllRows = (table, column) =>
  column === table.sigmaColumn && table.sigmaForAll.trim();

/** Before its column stops being σ or is pasted over, the one σ for all rows goes into the cells. */
export function withSigmaInCells(table) {
  // Once the column is deleted, its σ goes nowhere: `row.with(null, …)` would overwrite column 1.
  const sigma = forAllRows(table, table.sigmaColumn ?? -1);
  const written = (row) => (sigma && !isBlank(row) ? row.with(table.sigmaColumn, sigma) : row);
  return { rows: table.rows.map(written), sigmaForAll: "" };
}

export const typed = ({ headers, rows, olderCells }, row, column, text) =>
  row < 0
    ? { headers: headers.with(column, text) }
    : {
        rows: rows.with(row, rows[row].with(column, text)),
        olderCells: olderCells.filter(([r, c]) => r !== row || c !== column),
      };

export const withRowInUse = ({ leftOut }, row, inUse) => ({
  leftOut: inUse ? leftOut.filter((each) => each !== row) : [...leftOut, row],
});

export const withRow = ({ headers, rows }) => ({ rows: [...rows, blanks(headers.length)] });

/** The table with only the rows that pass the test. Their marks move with them. */
export function keepingRows(table, isKept) {
  const kept = [...table.rows.keys()].filter(isKept);
  const moved = new Map(kept.map((row, place) => [row, place]));
  return {
    rows: kept.length ? kept.map((row) => table.rows[row]) : [blanks(table.headers.length)],
    leftOut: table.leftOut.filter(isKept).map((row) => moved.get(row)),
    olderCells: table.olderCells.filter(([r]) => isKept(r)).map(([r, c]) => [moved.get(r), c]),
  };
}

export const withColumn = ({ headers, rows }) => ({
  headers: [...headers, ""],
  rows: rows.map((row) => [...row, ""]),
});

/** The student says that this column holds the error bars of the present y, or null for none. */
export const asErrorBars = (table, column) => ({
  ...withSigmaInCells(table),
  sigmaColumn: column,
  sigmaFor: table.yColumn,
});

export function withErrorBars(table) {
  const wider = { ...table, ...withColumn(table) };
  return { headers: wider.headers, ...asErrorBars(wider, table.headers.length) };
}

/** x and y must stay: another column has to take the part first. */
export const canRemove = (table, column) => column !== table.xColumn && column !== table.yColumn;

export function withoutColumn(table, column) {
  const moved = (each) => (each === column ? null : each > column ? each - 1 : each);
  const keys = [...Object.keys(PARTS), "sigmaFor"];
  return {
    headers: table.headers.toSpliced(column, 1),
    rows: table.rows.map((row) => row.toSpliced(column, 1)),
    olderCells: table.olderCells.filter(([, c]) => c !== column).map(([r, c]) => [r, moved(c)]),
    ...Object.fromEntries(keys.map((key) => [key, moved(table[key])])),
  };
}

export const swapped = ({ xColumn, yColumn }) => ({ xColumn: yColumn, yColumn: xColumn });

/** Give a column a part, or "" for none. If it was x or y, another column takes over. */
export function withPart(table, column, part) {
  const { xColumn, yColumn, sigmaColumn, headers } = table;
  const after = { xColumn, yColumn };
  const other = headers.findIndex((_, each) => canRemove(table, each) && each !== sigmaColumn);
  if (!canRemove(table, column))
    after[partOf(table, column)] = after[part] ?? (other >= 0 ? other : sigmaColumn);
  if (part === "sigmaColumn") return { ...after, ...asErrorBars({ ...table, ...after }, column) };
  if (part) after[part] = column;
  const isTaken = column === sigmaColumn || !canRemove(after, sigmaColumn);
  return { ...after, ...(isTaken && asErrorBars(table, null)) };
}

/** Python's block of cells written in from one cell, as a spreadsheet would. */
export function filledIn(table, block, row, column) {
  const top = Math.max(row, 0);
  const bottom = top + block.rows.length;
  const across = (block.rows[0] ?? block.headers).length;
  const covers = (each) => bottom > top && each >= column && each < column + across;
  const width = Math.max(table.headers.length, column + across);
  const bringsSigma = covers(table.sigmaColumn ?? -1) || block.settings?.sigmaColumn >= 0;
  const { rows: before, sigmaForAll } = bringsSigma ? withSigmaInCells(table) : table;
  const rows = before.map((cells) => widened(cells, width));
  block.rows.forEach((cells, i) => {
    rows[top + i] = (rows[top + i] ?? blanks(width)).toSpliced(column, across, ...cells);
  });
  // Headings lower down belong to more readings of the same things.
  const headers = widened(table.headers, width).map((name, each) => {
    const pasted = block.headers[each - column];
    return pasted && (top === 0 || !name) ? pasted : name;
  });
  // From the top, a heading or several values make a new column. Anything else changes the old one.
  const replaces = (each) => top === 0 && bottom + block.headers.length > 1 && covers(each);
  const olderCells = [
    ...table.olderCells.filter(([r, c]) => !replaces(c) && !(covers(c) && r >= top && r < bottom)),
    ...rows.flatMap((cells, r) =>
      r < bottom ? [] : cells.flatMap((text, c) => (replaces(c) && text.trim() ? [[r, c]] : [])),
    ),
  ];
  const hasBars = sigmaForAll || before.some((cells) => cells[table.sigmaColumn]);
  const isSigmaInDoubt = bringsSigma ? block.renamesSigma : hasBars && replaces(table.sigmaFor);
  const stillLeftOut = block.settings ? table.leftOut.filter((r) => r >= bottom) : table.leftOut;
  return {
    headers,
    rows,
    olderCells,
    leftOut: [...stillLeftOut, ...block.leftOut.map((r) => top + r)],
    sigmaForAll,
    ...(isSigmaInDoubt && { sigmaFor: null }),
    // What was said of the old dates need not hold for new ones.
    ...((block.settings || replaces(table.xColumn)) && { answers: {} }),
    ...(rows.length > LONGEST_WITH_WORKING && { working: false }),
    ...block.settings,
  };
}

/** Empty the older cells, and drop the rows at the end that this leaves blank. */
export function withoutOlderCells(table) {
  const rows = [...table.rows];
  for (const [row, column] of table.olderCells) rows[row] = rows[row].with(column, "");
  const last = rows.findLastIndex((cells) => !isBlank(cells));
  return keepingRows({ ...table, rows, olderCells: [] }, (row) => row <= last);
}
