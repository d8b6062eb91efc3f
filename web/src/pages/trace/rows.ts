// Which spans the waterfall lists, and in what order.

import type { SpanNode, Tree } from "./tree";

/** Every span is folded or none is, but for the exceptions. That keeps "fold all" short in a URL. */
export interface Folds {
  all: boolean;
  exceptions: ReadonlySet<string>;
}

/** Roots stay open under "fold all", which would otherwise leave a single row. */
export function isFolded(node: SpanNode, { all, exceptions }: Folds): boolean {
  return node.children.length > 0 && (all && node.parent !== undefined) !== exceptions.has(node.key);
}

/** Parents above their children. With `wanted`, only those spans and the ancestors that lead to them. */
export function treeRows({ nodes }: Tree, folds: Folds, wanted: readonly SpanNode[] | undefined): SpanNode[] {
  const kept = wanted && withAncestors(wanted);
  const rows = [];
  let node = nodes[0];
  while (node) {
    const listed = kept?.has(node) ?? true;
    if (listed) rows.push(node);
    const skipped = listed && !isFolded(node, folds) ? 0 : node.descendants;
    node = nodes[node.position + skipped + 1];
  }
  return rows;
}

/** By logical clock, which interleaves subtrees: there is nothing to fold, and no ancestor to keep. */
export function causalRows({ causal }: Tree, wanted: readonly SpanNode[] | undefined): SpanNode[] {
  const kept = wanted && new Set(wanted);
  return kept ? causal.filter((node) => kept.has(node)) : causal;
}

/** The next of `candidates` after `current` in `order`, or the one before it, wrapping around. */
export function neighbor(order: SpanNode[], candidates: SpanNode[], current: SpanNode | undefined, by: 1 | -1) {
  const wanted = new Set(candidates);
  const sequence = by === 1 ? order : order.toReversed();
  const after = current ? sequence.indexOf(current) : -1;
  return sequence.find((node, index) => index > after && wanted.has(node)) ?? sequence.find((node) => wanted.has(node));
}

function withAncestors(nodes: readonly SpanNode[]): Set<SpanNode> {
  const kept = new Set<SpanNode>();
  for (const first of nodes) {
    for (let node: SpanNode | undefined = first; node && !kept.has(node); node = node.parent) kept.add(node);
  }
  return kept;
}
