import { colorsFor } from '../../base/terminal';
import type { ClusterGraph, GraphNode } from './stages';

interface Branch {
  readonly label: string;
  readonly children: readonly Branch[];
}

export function asTree(clusters: readonly ClusterGraph[], stream: NodeJS.WriteStream): string {
  const { bold, dim } = colorsFor(stream);
  const leafOf = ({ name, detail, after, promotion }: GraphNode): Branch => {
    const reasons = [
      ...(promotion ? [`in the bootstrap: ${promotion}`] : []),
      ...after.map(
        ({ node, reason, isMutual }) => `${isMutual ? 'with' : 'after'} ${node.name.replace(/^\S+ /, '')}: ${reason}`,
      ),
    ];
    return {
      label: detail ? `${name}  ${dim(detail)}` : name,
      children: reasons.map((reason) => ({ label: dim(reason), children: [] })),
    };
  };
  const trees = clusters.map(({ name, stages }) => {
    const branches = stages.map(({ title, nodes }, index) => ({
      label: `${index + 1}. ${title}`,
      children: nodes.map(leafOf),
    }));
    return `${[bold(name), ...linesOf(branches)].join('\n')}\n`;
  });
  return trees.join('\n');
}

function linesOf(branches: readonly Branch[]): string[] {
  return branches.flatMap(({ label, children }, index) => {
    const [joint, stem] = index === branches.length - 1 ? ['└─ ', '   '] : ['├─ ', '│  '];
    return [joint + label, ...linesOf(children).map((line) => stem + line)];
  });
}

/** Thick arrows lead from stage to stage, and thin ones, with the reason, from a dependency to what waits for it. */
export function asMermaid(clusters: readonly ClusterGraph[]): string {
  const nodes = clusters.flatMap(({ stages }) => stages.flatMap((stage) => stage.nodes));
  const ids = new Map(nodes.map((node, index) => [node, `n${index}`]));
  const boxes = clusters.flatMap(({ name, stages }, cluster) => [
    `  subgraph c${cluster}["${escaped(name)}"]`,
    ...stages.flatMap((stage, index) => [
      `    subgraph c${cluster}s${index}["${escaped(stage.title)}"]`,
      ...stage.nodes.map(
        (node) =>
          `      ${ids.get(node)}["${[node.name, node.detail, node.promotion ?? ''].filter(Boolean).map(escaped).join('<br>')}"]`,
      ),
      '    end',
      ...(index > 0 ? [`    c${cluster}s${index - 1} ==> c${cluster}s${index}`] : []),
    ]),
    '  end',
  ]);
  const arrows = nodes.flatMap((node) =>
    node.after.map(({ node: other, reason }) => `  ${ids.get(other)} -->|"${escaped(reason)}"| ${ids.get(node)}`),
  );
  return `${['flowchart TD', ...boxes, ...arrows].join('\n')}\n`;
}

function escaped(text: string): string {
  return text.replace(/[^-\w ,./]/gu, (character) => `#${character.codePointAt(0)};`);
}
