// A DataTable's cells, and what each edit changes in them. Nothing here touches the page.
// An edit returns only the entries that change, and keeps each untouched row as the same array.

export const PARTS = { xColumn: "x", yColumn: "y", sigmaColumn: "σ" };
const LONGEST_WITH_WORKING = 1000;

export const isBlank = (row) => row.every((cell) => !cell.trim());
const blanks = (count) => Array(count).fill("");

/** A row is short if one tab added it while another added a column. */
export const widened = (cells, width) =>
  cells.length < width ? [...cells, ...blanks(width - cells.length)] : cells;

/** "xColumn", "yColumn", "sigmaColumn", or undefined for a column that is not used. */
export const partOf = (table, column) => Object.keys(PARTS).find((key) => table[key] === column);

export const columnName = (table, column) => PARTS[partOf(table, column)] ?? `column ${column + 1}`;

export const emptied = () => ({
  headers: blanks(2),
  rows: [blanks(2), blanks(2), blanks(2)],
  xColumn: 0,
  yColumn: 1,
  sigmaColumn: null,
  sigmaForAll: "",
  answers: {},
});

export const typed = ({ headers, rows }, row, column, text) =>
  row < 0
    ? { headers: headers.with(column, text) }
    : { rows: rows.with(row, widened(rows[row], headers.length).with(column, text)) };

export const withRow = ({ headers, rows }) => ({ rows: [...rows, blanks(headers.length)] });

export function withoutRows({ headers, rows }, unwanted) {
  const gone = new Set(unwanted);
  const rest = rows.filter((_, row) => !gone.has(row));
  return { rows: rest.length ? rest : [blanks(headers.length)] };
}

export const withColumn = ({ headers, rows }) => ({
  headers: [...headers, ""],
  rows: rows.map((row) => widened(row, headers.length + 1)),
});

export const withErrorBars = (table) => ({
  ...withColumn(table),
  sigmaColumn: table.headers.length,
  sigmaForAll: "",
});

/** x and y must stay: another column has to take the part first. */
export const canRemove = (table, column) => column !== table.xColumn && column !== table.yColumn;

export function withoutColumn(table, column) {
  const moved = (each) => (each === column ? null : each > column ? each - 1 : each);
  return {
    headers: table.headers.toSpliced(column, 1),
    rows: table.rows.map((row) => row.toSpliced(column, 1)),
    ...Object.fromEntries(Object.keys(PARTS).map((key) => [key, moved(table[key])])),
  };
}

export const swapped = ({ xColumn, yColumn }) => ({ xColumn: yColumn, yColumn: xColumn });

/** Give a column a part, or none. The column that had that part takes this one's old part. */
export function withPart(table, column, part) {
  const old = partOf(table, column);
  if (old === part) return {};
  const changes = part ? { [part]: column } : {};
  if (!old) return changes;
  // Error bars of y say nothing about another quantity, so σ is not handed on.
  if (old === "sigmaColumn") return { ...changes, sigmaColumn: null };
  const unused = table.headers.findIndex((_, each) => !partOf(table, each));
  const heir = (part && table[part]) ?? (unused >= 0 ? unused : table.sigmaColumn);
  if (heir === null) return {};
  return { ...(heir === table.sigmaColumn && { sigmaColumn: null }), ...changes, [old]: heir };
}

/** Python's block of cells written in from one cell, as a spreadsheet would. */
export function filledIn(table, block, row, column) {
  const top = Math.max(row, 0);
  const across = (block.rows[0] ?? block.headers).length;
  const width = Math.max(table.headers.length, column + across);
  const rows = table.rows.map((cells) => widened(cells, width));
  block.rows.forEach((cells, i) => {
    rows[top + i] = (rows[top + i] ?? blanks(width)).toSpliced(column, across, ...cells);
  });
  // Headings lower down belong to more readings of the same things.
  const headers = widened(table.headers, width).map((name, each) => {
    const pasted = block.headers[each - column];
    return pasted && (top === 0 || !name) ? pasted : name;
  });
  const { parts } = block;
  const { xColumn, sigmaColumn } = { ...table, ...parts };
  const covers = (each) =>
    block.rows.length > 0 && each !== null && each >= column && each < column + across;
  return {
    headers,
    rows,
    ...parts,
    // What was said of the old dates need not hold for new ones.
    ...(top === 0 && covers(xColumn) && { answers: {} }),
    ...(covers(sigmaColumn) && { sigmaForAll: "" }),
    ...(rows.length > LONGEST_WITH_WORKING && { working: false }),
  };
}

/** How many rows under a pasted block still hold older values in its columns. */
export function staleRows({ rows }, block, row, column) {
  if (row > 0 || block.rows.length < 2) return 0;
  const end = column + block.rows[0].length;
  return rows.slice(block.rows.length).filter((cells) => !isBlank(cells.slice(column, end))).length;
}

/** Empty a block's columns under it, and drop the rows at the end that this leaves blank. */
export function clearedUnder({ rows }, block, column) {
  const [count, across] = [block.rows.length, block.rows[0].length];
  const cleared = rows.map((cells, row) =>
    row < count ? cells : cells.toSpliced(column, across, ...blanks(across)),
  );
  return { rows: cleared.slice(0, Math.max(count, cleared.findLastIndex((r) => !isBlank(r)) + 1)) };
}

export const turnedDown = (block) => ({ ...block, rows: block.rows[0].map((cell) => [cell]) });

/** An uploaded table in the place of this one. */
export const replacedBy = ({ headers, rows, parts, curve }) => ({
  ...emptied(),
  headers,
  rows,
  ...parts,
  ...curve,
  working: rows.length <= LONGEST_WITH_WORKING,
});
