// A DataTable as a CSV file. It is written here so that work can be rescued when Python has gone.
import { isBlank, PARTS, partOf, withSigmaInCells } from "./state.js";

/** A spreadsheet would run a cell that begins with = + - or @, unless it is just a number. */
function csvCell(text) {
  const runs = /^\s*[=+\-@]/.test(text) && !/^\s*[+-]?[\d.,]*(e[+-]?\d+)?%?\s*$/i.test(text);
  const inert = runs ? `'${text}` : text;
  return /[",;\t\r\n#]|^\s*(\/\/|%)/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** It states all that the fit depends on, in the form that data/tables/downloads.py reads. */
export function asCsv(table) {
  const { family, degree, answers } = table;
  const asideMark = table.sigmaFor === table.xColumn ? "σ of x" : "σ set aside";
  const names = table.headers.map((name, column) => {
    const part = PARTS[partOf(table, column)] ?? (column === table.sigmaColumn && asideMark);
    return part ? `${part}: ${name}`.trim() : name;
  });
  const leftOut = new Set(table.leftOut);
  if (leftOut.size) names.push("left out:");
  const rows = withSigmaInCells(table).rows.flatMap((cells, row) =>
    isBlank(cells) ? [] : [leftOut.has(row) ? [...cells, "yes"] : cells],
  );
  const curve = family === "polynomial" ? `${family} ${degree}` : family;
  // Other programs may trip over a # line, so what goes without saying is not said.
  const mayLookLikeDates = rows.some((cells) => cells.some((text) => /^\s*\d{8}\s*$/.test(text)));
  const stated = Object.entries({ curve, ...answers }).filter(
    ([, value]) => value !== "line" && (value !== "none" || mayLookLikeDates),
  );
  const lines = [
    ...[names, ...rows].map((row) => row.map(csvCell).join(",")),
    ...stated.map(([name, value]) => `# ${name}: ${value}`),
  ];
  // The byte order mark makes Excel read ₹ and Ω properly.
  return `\ufeff${lines.join("\r\n")}\r\n`;
}
