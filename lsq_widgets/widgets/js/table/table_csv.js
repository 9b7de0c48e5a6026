// A DataTable as a CSV file.
import { download } from "../shared/dom.js";
import { isBlank } from "./grid.js";

/** A spreadsheet would run a cell that begins with = + - or @, unless it is just a number. */
function csvCell(text) {
  const inert =
    /^\s*[=+\-@]/.test(text) && !/^\s*[+-]?[\d.,]+(e[+-]?\d+)?\s*$/i.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function downloadCsv({ headers, rows, xColumn, yColumn, sigmaColumn }) {
  const letters = { [xColumn]: "x", [yColumn]: "y", [sigmaColumn]: "sigma" };
  const names = headers.map((name, column) => name || letters[column] || "");
  const lines = [names, ...rows.filter((row) => !isBlank(row))].map((row) =>
    row.map(csvCell).join(","),
  );
  // The byte order mark makes Excel read ₹ and Ω properly.
  download("my-data.csv", `\ufeff${lines.join("\r\n")}\r\n`, "text/csv");
}
