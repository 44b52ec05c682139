/** The groups of nodes that all depend on each other, each after those that it depends on (Kosaraju's algorithm). */
export function componentsOf<T>(nodes: readonly T[], edges: readonly { from: T; to: T }[]): T[][] {
  const [dependencies, dependents] = [0, 1].map(() => new Map(nodes.map((node): [T, T[]] => [node, []])));
  for (const { from, to } of edges) {
    dependencies.get(from)?.push(to);
    dependents.get(to)?.push(from);
  }
  return walks(walks(nodes, dependents).flat().toReversed(), dependencies);
}

/** For each start, the nodes that no earlier one reached, deepest first. A chain may be too long for recursion. */
function walks<T>(starts: readonly T[], next: ReadonlyMap<T, readonly T[]>): T[][] {
  const seen = new Set<T>();
  const stack: { node: T; rest: Iterator<T> }[] = [];
  const enter = (node: T): void => {
    if (!seen.has(node)) stack.push({ node, rest: (next.get(node) ?? []).values() });
    seen.add(node);
  };
  return starts.flatMap((start) => {
    const finished: T[] = [];
    enter(start);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const step = top.rest.next();
      if (!step.done) enter(step.value);
      else if (stack.pop()) finished.push(top.node);
    }
    return finished.length > 0 ? [finished] : [];
  });
}
