// The filter syntax, as the search box and the URL write it: key=value, key!=value, key~=text, key>=number.

import type { Params } from "./params";
import { isTraceQl } from "./traceql";

export type Operator = "=" | "!=" | "~=" | ">=" | "<=" | ">" | "<";

export interface Filter {
  key: string;
  operator: Operator;
  value: string;
}

/** What a page can be filtered by, besides `attr.KEY`. */
export interface FilterSchema {
  keys: Record<string, FilterKey>;
  /** Where words without a key go. */
  words: Omit<Filter, "value">;
  /** People paste messages here, so `user_id=7 not found` is words, and no filter. */
  takesMessages?: boolean;
  /** The route that completes keys and values, if not the spans' `suggest`. */
  suggestRoute?: string;
}

export interface FilterKey {
  hint: string;
  /** A bound, say: a second value replaces the first, and the store has none to suggest. */
  single?: boolean;
  /** Its values have spaces as a rule, and so need no quotes. */
  spaced?: boolean;
  /** Finds where such a value ends, and other words begin. */
  endsAt?: RegExp;
  /** Offered in place of values from the store. */
  examples?: string[];
}

const FILTER = /^([^\s=<>]+?)\s*([!~<>]?=|[<>])\s*(.*)$/s;
// A bare < or > starts a filter only before a number, as names and messages have them too.
const QUOTED_OR_FILTER_START = /"[^"]*"|(?<==)'[^']*'|\s+(?=([^\s="<>]+?)(?:[!~<>]?=|[<>]-?[\d.]))/g;
const WORDS_WITH_BRACKETS = /^[^=]*<[^=]*>[^=]*$|^\S*->[^=]*$/;

export function compares({ operator }: Filter): boolean {
  return /[<>]/.test(operator);
}

export function formatFilter({ key, operator, value }: Filter): string {
  return key === "traceql" ? value : key + operator + value;
}

export function sameFilter(a: Filter, b: Filter): boolean {
  return a.key === b.key && a.operator === b.operator && a.value === b.value;
}

/** In a query string the `=` of the operator is the one between name and value. A filter without one is all name. */
export function toParams(filters: readonly Filter[]): Params {
  return filters.map((filter) =>
    filter.operator.endsWith("=")
      ? [filter.key + filter.operator.slice(0, -1), filter.value]
      : [formatFilter(filter), ""],
  );
}

/** Undefined for a parameter that is no filter, such as `from`. */
export function fromParam([name, value]: Params[number], schema: FilterSchema): Filter | undefined {
  const [, strictKey, sign, bound] = (value === "" && /^([^<>]+)([<>])(.+)$/s.exec(name)) || [];
  const [, key = "", prefix = ""] = /^(.*?)([!~<>]?)$/s.exec(name) ?? [];
  const filter = { key: strictKey ?? key, operator: (sign ?? `${prefix}=`) as Operator, value: bound ?? value };
  return isKey(filter.key, schema) ? filter : undefined;
}

/** Cuts before each `key=`. A value may hold spaces (`name=GET /cart`), and needs quotes only around a `key=` of its own. */
export function splitTerms(text: string): string[] {
  const terms = [];
  let start = 0;
  for (const match of text.matchAll(QUOTED_OR_FILTER_START)) {
    if (match[1] === undefined) continue;
    terms.push(text.slice(start, match.index));
    start = match.index + match[0].length;
  }
  return [...terms, text.slice(start)].map((term) => term.trim()).filter(Boolean);
}

/** Undefined for plain words. A key that the page doesn't have is taken for an attribute's. */
export function parseTerm(term: string, schema: FilterSchema): Filter | undefined {
  const [, key, operator, value = ""] = FILTER.exec(term) ?? [];
  if (key === undefined || WORDS_WITH_BRACKETS.test(term)) return undefined;
  if (schema.takesMessages && !isKey(key, schema) && /\s/.test(value) && unquote(value) === value) return undefined;
  return { key: isKey(key, schema) ? key : `attr.${key}`, operator: operator as Operator, value: unquote(value) };
}

/** Whether all of the text is one TraceQL query. */
export function isQuery(text: string, schema: FilterSchema): boolean {
  return isKey("traceql", schema) && isTraceQl(text);
}

export function parseFilters(text: string, schema: FilterSchema): Filter[] {
  if (isQuery(text, schema)) return [{ key: "traceql", operator: "=", value: text.trim() }];
  return termsOf(text, schema).map((term) => parseTerm(term, schema) ?? { ...schema.words, value: unquote(term) });
}

/** Also takes what other tools' searches are written with: `key:value`, and `AND` between terms. */
function termsOf(text: string, schema: FilterSchema): string[] {
  const withEquals = text.replace(/"[^"]*"|(?<=^|\s)([\w.]+):(?=\S)/g, (match, key?: string) =>
    key && isKey(key, schema) ? `${key}=` : match,
  );
  return splitTerms(withEquals)
    .map((term, i, all) => (i < all.length - 1 ? term.replace(/\s+(AND|and|&&)$/, "") : term))
    .flatMap((term) => withoutTrailingWords(term, schema));
}

function withoutTrailingWords(term: string, schema: FilterSchema): string[] {
  const filter = parseTerm(term, schema);
  const end = filter && term.endsWith(filter.value) && schema.keys[filter.key]?.endsAt?.exec(filter.value);
  if (!end) return [term];
  const cut = term.length - filter.value.length + end.index;
  return [term.slice(0, cut), term.slice(cut).trim()];
}

/** Why the text can't be read as filters, where reading it anyway would find nothing. */
export function findMistake(text: string, schema: FilterSchema): string | undefined {
  const terms = termsOf(text, schema);
  if (terms.slice(0, -1).some((term) => /(^|\s)(OR|or|NOT|not|\|\|)$/.test(term))) {
    return "There is no OR or NOT. Repeat a key for either value, as in service=a service=b, or exclude one with !=.";
  }
  const loose = terms.find((term) => {
    const filter = parseTerm(term, schema);
    return filter && needsQuotes(filter, schema) && term.endsWith(filter.value);
  });
  return loose && `Is all of ${loose} one value? If so, put the value in quotes. If not, put the other words first.`;
}

function needsQuotes(filter: Filter, { keys }: FilterSchema): boolean {
  const isQuantity = /^[\d.]+\s+\S+$/.test(filter.value);
  return /\s/.test(filter.value) && !isQuantity && Object.hasOwn(keys, filter.key) && !keys[filter.key]?.spaced;
}

/** Text that parseFilters reads back as this one filter. */
export function toEditableText(filter: Filter, schema: FilterSchema): string {
  const plain = formatFilter(filter);
  if (filter.key === "traceql") return plain;
  const survives =
    termsOf(plain, schema).length === 1 &&
    unquote(filter.value.trim()) === filter.value &&
    !needsQuotes(filter, schema);
  return survives ? plain : formatFilter({ ...filter, value: `"${filter.value}"` });
}

/** Adds filters, each in place of whatever it repeats or contradicts. */
export function withFilters(filters: readonly Filter[], added: readonly Filter[], schema: FilterSchema): Filter[] {
  return added.reduce(
    (all, next) => {
      // Two bounds make a range, unless they are on the same side.
      const replaces = (old: Filter) =>
        old.key === next.key &&
        (compares(old) || compares(next)
          ? old.operator[0] === next.operator[0]
          : old.value === next.value || schema.keys[old.key]?.single);
      return [...all.filter((filter) => !replaces(filter)), next];
    },
    [...filters],
  );
}

function isKey(key: string, schema: FilterSchema): boolean {
  return Object.hasOwn(schema.keys, key) || key.startsWith("attr.");
}

function unquote(text: string): string {
  return /^(["']).*\1$/s.test(text) ? text.slice(1, -1) : text;
}
