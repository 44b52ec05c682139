/**
 * Orders nodes so that each follows those it depends on, and otherwise as given.
 * `onCycle` gets the nodes of a cycle, the first of them again at the end, and must throw.
 */
export function dependencyOrder<T>(
  nodes: Iterable<T>,
  dependenciesOf: (node: T) => Iterable<T>,
  onCycle: (cycle: T[]) => never,
): T[] {
  const done = new Set<T>();
  for (const start of nodes) {
    if (done.has(start)) continue;
    // An explicit stack, since a chain may be thousands long.
    const open = new Set([start]);
    const stack = [{ node: start, rest: dependenciesOf(start)[Symbol.iterator]() }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const next = top.rest.next();
      if (next.done) {
        stack.pop();
        open.delete(top.node);
        done.add(top.node);
      } else if (open.has(next.value)) {
        const path = [...open];
        onCycle([...path.slice(path.indexOf(next.value)), next.value]);
      } else if (!done.has(next.value)) {
        open.add(next.value);
        stack.push({ node: next.value, rest: dependenciesOf(next.value)[Symbol.iterator]() });
      }
    }
  }
  return [...done];
}
