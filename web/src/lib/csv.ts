export type Cell = string | number | null;

/** A spreadsheet runs a cell that begins like this, even when it is quoted. */
const FORMULA_START = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** RFC 4180, with the byte order mark by which Excel knows UTF-8. */
export function toCsv(rows: Cell[][]): string {
  return "\uFEFF" + rows.map((row) => `${row.map(formatCell).join(",")}\r\n`).join("");
}

/** The named fields of each record, beneath a header of their names. */
export function tableOf<Field extends string>(fields: readonly Field[], records: Record<Field, Cell>[]): Cell[][] {
  return [[...fields], ...records.map((record) => fields.map((field) => record[field]))];
}

function formatCell(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  // Where the list separator is a semicolon or a tab, a spreadsheet begins a cell after those too.
  const text = cell
    .split(/(?<=[;\t\n])/)
    .map((part) => (FORMULA_START.test(part) ? `'${part}` : part))
    .join("");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
