// A DataTable as a CSV file. It is written here so that work can be rescued when Python has gone.
import { isBlank, PARTS, partOf, widened } from "./state.js";

/** A spreadsheet would run a cell that begins with = + - or @, unless it is just a number. */
function csvCell(text) {
  const runs = /^\s*[=+\-@]/.test(text) && !/^\s*[+-]?[\d.,]*(e[+-]?\d+)?%?\s*$/i.test(text);
  const inert = runs ? `'${text}` : text;
  return /[",;\t\r\n#]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** The headings say which columns are x, y and σ, so that an upload gives the same fit. */
export function asCsv(table) {
  const { headers, sigmaColumn, family, degree } = table;
  const names = headers.map((name, column) => {
    const part = PARTS[partOf(table, column)];
    return part ? `${part}: ${name}`.trim() : name;
  });
  const forAll = sigmaColumn !== null && table.sigmaForAll.trim();
  const rows = table.rows
    .filter((row) => !isBlank(row))
    .map((row) => widened(row, headers.length))
    .map((row) => (forAll ? row.with(sigmaColumn, forAll) : row));
  const lines = [names, ...rows].map((row) => row.map(csvCell).join(","));
  if (family !== "line")
    lines.push(`# curve: ${family === "polynomial" ? `${family} ${degree}` : family}`);
  // The byte order mark makes Excel read ₹ and Ω properly.
  return `\ufeff${lines.join("\r\n")}\r\n`;
}
