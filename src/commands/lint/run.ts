import { InputError, RunError, isError, type Finding } from '../../base/errors/finding';
import { formatAnnotations, formatFindings, formatJson } from '../../base/errors/format';
import { plural } from '../../base/terminal';
import { lintFiles, type LintOptions } from '../../checks/lint';
import { readLintInput } from '../../checks/lint-input';
import { programOf } from '../../constructs/collect';
import { render } from '../../synth/pipeline';
import { runApp, type ProjectOptions } from '../project';
import { buildKustomizations } from './kustomizations';

export interface LintFlags extends LintOptions, ProjectOptions {
  readonly format: 'text' | 'json' | 'github';
}

interface Outcome {
  readonly findings: readonly Finding[];
  readonly objects: number;
}

export async function lint(paths: readonly string[], { format, ...flags }: LintFlags): Promise<void> {
  const { findings, objects } = await (paths.length > 0 ? lintPaths(paths, flags) : lintApp(flags)).catch(
    (error: unknown) => {
      if (error instanceof InputError) return { findings: error.findings, objects: 0 };
      throw error;
    },
  );
  if (findings.some(isError)) process.exitCode = 1;
  if (format === 'text')
    process.stdout.write(
      findings.length > 0 ? formatFindings(findings, process.stdout) : `no findings in ${plural(objects, 'object')}\n`,
    );
  else process.stdout.write(format === 'json' ? formatJson(findings) : formatAnnotations(findings));
}

async function lintPaths(
  paths: readonly string[],
  { app, cluster, ...options }: LintOptions & ProjectOptions,
): Promise<Outcome> {
  if ((app ?? cluster) !== undefined)
    throw new RunError({
      message: '--app and --cluster have no effect on paths',
      fix: 'leave out either them or the paths',
    });
  const input = await readLintInput(paths, (files) => buildKustomizations(files, options));
  return {
    findings: lintFiles(input, options),
    objects: input.files.flatMap(({ resources }) => resources).length + input.builds.flat().length,
  };
}

async function lintApp({ app, cluster, ...options }: LintOptions & ProjectOptions): Promise<Outcome> {
  if (Object.keys(options).length > 0)
    throw new RunError({
      message: 'without a path, lint takes its settings from main.ts',
      fix: 'name a path, or leave out the option',
    });
  const { findings, files } = await runApp({ app, cluster, readOnly: true }, (loaded) =>
    render(programOf(loaded, cluster), { secrets: 'skip' }),
  );
  return { findings, objects: files.reduce((sum, { resources }) => sum + resources.length, 0) };
}
