// Between what a student types and the source of the answer cell, which is the only record of it.

const BLANK = "...";
const NUMERALS = /^[-+.\de]+$/i;
// 1,234 is over a thousand in some countries, and a little over one in others.
const AMBIGUOUS = /^\D?0*[1-9]\d?\d?,\d\d\d$/;
const ITEM = /"(\\.|[^"\\])*"|[^\s,[\]]+/g;
const MARKER = /^\s*<!--\s*answer:.*?-->/i;

export const NOT_A_NUMBER =
  "⚠ Type one number with no unit, such as 0.8 or 4/5. Write 1,234 as 1234 or as 1.234.";

/** Python for a number or a fraction. Anything else becomes a string: kept, and never run. */
export function numberCode(text) {
  const parts = text.replace(/[−–]/g, "-").split("/").map(plainNumber);
  const value = parts[0] / (parts[1] ?? 1);
  const isNumber = parts.length < 3 && parts.every((part) => NUMERALS.test(part));
  return isNumber && Number.isFinite(value) ? parts.join("/") : textCode(text);
}

function plainNumber(typed) {
  const text = typed.trim();
  // Python refuses 007.
  return AMBIGUOUS.test(text) ? "" : text.replace(",", ".").replace(/^([-+]?)0+(?=\d)/, "$1");
}

export const textCode = (text) => (text.trim() ? JSON.stringify(text) : BLANK);

export const listCode = (codes) =>
  codes.every((code) => code === BLANK) ? BLANK : `[${codes.join(", ")}]`;

/** What the boxes show for a value: one text for a number or a string, and several for a list. */
export function textsIn(code) {
  return (code.match(ITEM) ?? []).map((item) => {
    try {
      return item[0] === '"' ? JSON.parse(item) : item.replace(BLANK, "");
    } catch {
      return item; // a string that only Python can read
    }
  });
}

/** Matches `name = value`, up to any comment. */
const assignment = (name) =>
  new RegExp(String.raw`^${name} *= *((?:"(?:\\.|[^"\\\n])*"|[^#\n])*?)(?=\s*(#|$))`, "m");

/** The code that gives `name` its value. If several lines have a part in that, all of them. */
export function readValue(source, name) {
  const lines = source.match(
    new RegExp(String.raw`^([^#=\n]*[^#=\n\w])?${name}(?!\w)[^#=\n]*=.*`, "gm"),
  );
  const own = lines?.length === 1 && source.match(assignment(name));
  const value = own ? own[1] : lines?.join("; ");
  return !value || value === '"..."' ? BLANK : value;
}

export function writeValue(source, name, code) {
  const line = `${name} = ${code}`;
  const old = assignment(name);
  return old.test(source) ? source.replace(old, () => line) : `${source}\n${line}`;
}

export const readWritten = (source) =>
  source
    .replace(MARKER, "")
    .replace(/^\s*(YOUR ANSWER HERE\s*$)?/, "")
    .replaceAll("&lt;!--", "<!--");

/** An HTML comment in the text could pass for a marker, or hide the answer from its reader. */
export const writeWritten = (source, text) =>
  `${source.match(MARKER) ?? ""}\n\n${text.replaceAll("<!--", "&lt;!--")}`;
