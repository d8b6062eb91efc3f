// Random traces and random TraceQL, with a plain interpreter. Each piece of a query is its text and its meaning.

import { spanId, traceId } from "../../support/otlp.js";

export const SERVICES = ["edge", "cart", "db"];
export const NAMES = ["GET", "read", "read all", "it's"];
const KINDS = ["server", "client", "internal"];
const STATUSES = ["unset", "ok", "error"];
const TEXTS = ["", "a", "ab", "b\nc", "2"];
const NUMBERS = [0, 1, 2, -3, 2.5, 200];
const VALUES = [...TEXTS, ...NUMBERS, true, false, ["a", "ab"], [1, 2], [2, "a"], [true], []];
const PATTERNS = ["a", "a.*", "read|GET", "b.c", "", "(?i)CART", "\\x61b?", "[a-c]{1,2}", "(re)?ad.*", "\\d|it.s"];

const isNumber = (value) => typeof value === "number";
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

const COMPARISONS = {
  "=": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "=~": (text, pattern) =>
    new RegExp(`^(?:${pattern.replace("(?i)", "")})$`, pattern.includes("(?i)") ? "si" : "s").test(text),
  "!~": (text, pattern) => !COMPARISONS["=~"](text, pattern),
};

function compare(op, left, right) {
  if (Array.isArray(left) && Array.isArray(right)) return false;
  const elements = [left, right].find(Array.isArray);
  if (elements) {
    const passes = (element) => (elements === left ? compare(op, element, right) : compare(op, left, element));
    return op.startsWith("!") ? elements.length > 0 && elements.every(passes) : elements.some(passes);
  }
  if (left === undefined || typeof left !== typeof right) return false;
  return (typeof left !== "boolean" || op === "=" || op === "!=") && COMPARISONS[op](left, right);
}

const ancestorsOf = (span) => (span.above ? [span.above, ...ancestorsOf(span.above)] : []);
const rootOf = ({ all }) => all.find((span) => span.parent === undefined);

/** Whether a span on the right is so related to one on the left. */
const RELATIONS = {
  ">": (left, right) => right.above === left,
  "<": (left, right) => left.above === right,
  ">>": (left, right) => ancestorsOf(right).includes(left),
  "<<": (left, right) => ancestorsOf(left).includes(right),
  "~": (left, right) => left !== right && left.parent === right.parent,
};

const ATTRIBUTES = {
  "span.a": (span) => span.attributes.a,
  "span.b": (span) => span.attributes.b,
  "span.n": (span) => span.attributes.n,
  "resource.a": (span) => span.resource.a,
  ".a": (span) => span.attributes.a ?? span.resource.a,
  "resource.pod": (span) => span.resource.pod,
  "event.a": (span, event) => event?.attributes.a,
};

const TEXT_FIELDS = {
  name: (span) => span.name,
  statusMessage: (span) => span.message,
  "resource.service.name": (span) => span.service,
  rootName: (span) => rootOf(span)?.name ?? "",
  "trace:rootService": (span) => rootOf(span)?.service ?? "",
  "event:name": (span, event) => event?.name,
};

/** Durations are in nanoseconds. */
const NUMBER_FIELDS = {
  duration: (span) => span.duration * 1e6,
  "span:childCount": (span) => span.all.filter((other) => other.above === span).length,
  traceDuration: ({ all }) =>
    1e6 * (Math.max(...all.map((span) => span.start + span.duration)) - Math.min(...all.map((span) => span.start))),
};

const KEYS = { ...ATTRIBUTES, name: TEXT_FIELDS.name, rootName: TEXT_FIELDS.rootName, kind: (span) => span.kind };

const AGGREGATES = {
  min: (numbers) => Math.min(...numbers),
  max: (numbers) => Math.max(...numbers),
  sum,
  avg: (numbers) => sum(numbers) / numbers.length,
};

/** The first result that is wanted, over a span's events. */
const overEvents = (read, span, isWanted) =>
  (span.events.length > 0 ? span.events : [undefined]).map((event) => read(span, event)).find(isWanted);
const valueOf = (read, span) => overEvents(read, span, (value) => value !== undefined);

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

/** Copies of one trace's spans, each of which knows `all` of them and the one `above` it. */
export function linked(spans) {
  const all = spans.map((span) => ({ ...span }));
  for (const span of all)
    Object.defineProperties(span, { all: { value: all }, above: { value: all.find(({ id }) => id === span.parent) } });
  return all;
}

export class Model {
  constructor(random) {
    this.random = random;
  }

  pick(choices) {
    return choices[Math.floor(this.random() * choices.length)];
  }

  /** Each is a list of spans as otlp.js takes them. Some lack a parent or their root, and some last for hours. */
  traces(count, from, length) {
    const some = (entries) => Object.fromEntries(entries.filter(() => this.random() < 0.7));
    return Array.from({ length: count }, (_, index) => {
      const began = from + Math.floor(this.random() * length);
      const spread = this.pick([10, 10, 60_000, length]);
      const made = [];
      for (let id = 1, size = this.pick([1, 3, 6, 12]); id <= size; ++id) {
        made.push({
          ...{ trace: traceId(index + 1), id: spanId(id), parent: this.pick(made)?.id, service: this.pick(SERVICES) },
          ...{ name: this.pick(NAMES), kind: this.pick(KINDS), status: this.pick(STATUSES), message: this.pick(TEXTS) },
          start: began + Math.floor(this.random() * spread),
          duration: this.pick([1, 2, 40, 300, 2000]),
          resource: some([
            ["a", this.pick(["a", 2, ["a", "ab"]])],
            ["pod", this.pick(["a", "ab"])],
          ]),
          attributes: some([
            ["a", this.pick(VALUES)],
            ["b", this.pick(["a", 1])],
            ["n", this.pick(NUMBERS)],
          ]),
          events: Array.from({ length: this.pick([0, 0, 1, 2]) }, () => ({
            name: this.pick(NAMES),
            attributes: some([["a", this.pick(VALUES)]]),
          })),
        });
      }
      return linked(made.filter(() => made.length === 1 || this.random() < 0.93));
    });
  }

  /** `[text, (span, event) => boolean]` */
  condition(depth = 2) {
    const field = (fields) => this.pick(Object.entries(fields));
    const compared = ([name, read], ops, value, written = JSON.stringify(value)) => {
      const op = this.pick(ops);
      return [`${name} ${op} ${written}`, (...subject) => compare(op, read(...subject), value)];
    };
    const [equality, orders] = [
      ["=", "!="],
      ["=", "!=", "<", "<=", ">", ">="],
    ];
    const keyword = (name, word) => compared([name, (span) => span[name]], equality, word, word);
    const leaves = [
      () => compared(field(ATTRIBUTES), orders, this.pick([...TEXTS, ...NUMBERS])),
      () => compared(field(ATTRIBUTES), orders, this.pick(NUMBERS)),
      () => compared(field(ATTRIBUTES), equality, this.pick([true, false])),
      () => compared(field({ ...ATTRIBUTES, ...TEXT_FIELDS }), ["=~", "!~"], this.pick(PATTERNS)),
      () => compared(field(TEXT_FIELDS), orders, this.pick([...NAMES, ...SERVICES])),
      () => compared(field(NUMBER_FIELDS), orders, ...this.pick([[2], [4e7, "40ms"], [1e9, "1s"]])),
      () => keyword("kind", this.pick(KINDS)),
      () => keyword("status", this.pick(STATUSES)),
      () => ["nestedSetParent < 0", (span) => span.parent === undefined],
      () => {
        const [[name, read], op] = [field(ATTRIBUTES), this.pick(equality)];
        return [
          `${name} ${op} nil`,
          (span, event) =>
            (read(span, event) === undefined) === (op === "=") && (!name.startsWith("event") || event !== undefined),
        ];
      },
      () => {
        const [[one, first], [other, second], op] = [field(ATTRIBUTES), field(ATTRIBUTES), this.pick(orders)];
        return [`${one} ${op} ${other}`, (...subject) => compare(op, first(...subject), second(...subject))];
      },
      () =>
        compared(
          ["span.n * 2 - span.b", ({ attributes: { n, b } }) => (isNumber(n) && isNumber(b) ? n * 2 - b : undefined)],
          orders,
          3,
        ),
    ];
    const kind = depth === 0 ? "leaf" : this.pick(["leaf", "leaf", "leaf", "&&", "||", "!"]);
    if (kind === "leaf") return this.pick(leaves)();
    const [[left, first], [right, second]] = [this.condition(depth - 1), this.condition(depth - 1)];
    if (kind === "!") return [`!(${left})`, (...subject) => !first(...subject)];
    const holds = (...subject) =>
      kind === "&&" ? first(...subject) && second(...subject) : first(...subject) || second(...subject);
    return [`(${left}) ${kind} (${right})`, holds];
  }

  /** `[text, (spans of a trace) => sets of them]` */
  search(depth = 2) {
    const kind = depth === 0 ? "filter" : this.pick(["filter", "combine", "combine", "pipe"]);
    if (kind === "filter") {
      const [text, holds] = this.random() < 0.1 ? ["", () => true] : this.condition(this.pick([0, 0, 2]));
      return [
        `{ ${text} }`,
        (spans) => [spans.filter((span) => overEvents(holds, span, Boolean))].filter((set) => set.length),
      ];
    }
    const [left, first] = this.search(depth - 1);
    if (kind === "pipe") {
      const [right, second] = this.pick([
        () => this.search(0),
        () => this.having(),
        () => this.having(),
        () => this.grouping(),
      ])();
      return [`(${left} | ${right})`, (spans) => first(spans).flatMap(second)];
    }
    const [right, second] = this.search(depth - 1);
    const [form, op] =
      this.random() < 0.3
        ? ["", this.pick(["&&", "||"])]
        : [this.pick(["", "", "!", "&"]), this.pick(Object.keys(RELATIONS))];
    const combine = (lefts, rights) => {
      if (!RELATIONS[op]) return op === "||" || (lefts.length && rights.length) ? [...lefts, ...rights] : [];
      const kept = rights.filter((span) => lefts.some((other) => RELATIONS[op](other, span)) === (form !== "!"));
      return form === "&"
        ? [...kept, ...lefts.filter((span) => rights.some((other) => RELATIONS[op](span, other)))]
        : kept;
    };
    const select = (spans) =>
      [[...new Set(combine(first(spans).flat(), second(spans).flat()))]].filter((set) => set.length);
    return [`(${left} ${form}${op} ${right})`, select];
  }

  having() {
    const [name, op] = [this.pick(["count", "count", ...Object.keys(AGGREGATES)]), this.pick(["=", ">", ">=", "<"])];
    if (name === "count") return [`count() ${op} 2`, (spans) => (COMPARISONS[op](spans.length, 2) ? [spans] : [])];
    const [field, read, bound] = this.pick([
      ["duration", NUMBER_FIELDS.duration, 4e7],
      ["span.a", ATTRIBUTES["span.a"], 2],
    ]);
    const holds = (numbers) => numbers.length > 0 && COMPARISONS[op](AGGREGATES[name](numbers), bound);
    return [`${name}(${field}) ${op} ${bound}`, (spans) => (holds(spans.map(read).filter(isNumber)) ? [spans] : [])];
  }

  grouping() {
    const [[key, read], [condition, keep]] = [this.pick(Object.entries(KEYS)), this.having()];
    const split = (spans) => [...groupBy(spans, (span) => JSON.stringify(valueOf(read, span))).values()];
    return [`by(${key}) | ${condition}`, (spans) => split(spans).flatMap(keep)];
  }

  /** `{text, keyOf: (span) => value, pointOf: (spans) => number or undefined, tolerance}` */
  metric() {
    const [key, readKey] = this.pick(Object.entries(KEYS));
    const [field, read] = this.pick([
      ["duration", (span) => span.duration / 1000],
      ["span.n", ATTRIBUTES["span.n"]],
    ]);
    const level = this.pick([0, 0.5, 0.9, 1]);
    const ofNumbers = (reduce) => (spans) =>
      spans.map(read).some(isNumber) ? reduce(spans.map(read).filter(isNumber)) : undefined;
    const quantile = (numbers) => numbers.sort((a, b) => a - b)[Math.max(1, Math.ceil(level * numbers.length)) - 1];
    const name = this.pick(Object.keys(AGGREGATES));
    const [call, pointOf, tolerance = 1e-9] = this.pick([
      ["count_over_time()", (spans) => spans.length],
      [`${name}_over_time(${field})`, ofNumbers(AGGREGATES[name])],
      [`quantile_over_time(${field}, ${level})`, ofNumbers(quantile), 0.02],
    ]);
    return { text: `${call} by (${key})`, keyOf: (span) => valueOf(readKey, span), pointOf, tolerance };
  }
}
