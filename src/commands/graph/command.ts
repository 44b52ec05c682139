import { Option, type Command } from 'commander';
import { withExamples } from '../help';
import { runApp, withProjectOptions, type ProjectOptions } from '../project';

interface GraphFlags extends ProjectOptions {
  readonly format: 'tree' | 'mermaid';
}

export function addGraph(program: Command): void {
  const command = withProjectOptions(program.command('graph'))
    .description('show clusters, stages and Applications in the order that they are applied')
    .addOption(
      new Option('--format <format>', 'a tree for the terminal, or a Mermaid flowchart')
        .choices(['tree', 'mermaid'])
        .default('tree'),
    )
    .addOption(new Option('--mermaid', 'short for --format mermaid').implies({ format: 'mermaid' }))
    .action(async (flags: GraphFlags) => {
      const [{ graphOf }, { asMermaid, asTree }] = await Promise.all([import('./stages'), import('./print')]);
      const graph = await runApp({ ...flags, readOnly: true }, (app) => graphOf(app, flags.cluster));
      process.stdout.write(flags.format === 'mermaid' ? asMermaid(graph) : asTree(graph, process.stdout));
    });
  withExamples(command, {
    'argosmith graph': 'as a tree',
    'argosmith graph --format mermaid > order.mmd': 'for a README or a pull request',
  });
}
