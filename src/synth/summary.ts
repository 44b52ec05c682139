import { basename, relative, resolve } from 'node:path';
import { formatFindings } from '../base/errors/format';
import { colorsFor, plural, shellWord } from '../base/terminal';
import type { OutputFile } from '../model/files';
import { isSecret } from '../model/object';
import { clusterPrefixOf, isInLocalFolder, stemOf } from '../model/paths';
import type { SynthResult } from './synthesize';

const MAX_LISTED = 12;

/** What changed and what to do next. Findings go to stderr. */
export function printSummary(result: SynthResult, from = process.cwd()): void {
  process.stderr.write(formatFindings(result.rendering.findings, process.stderr));
  // cdk8s swallows its app's stdout.
  const stream = process.env.CDK8S_OUTDIR ? process.stderr : process.stdout;
  stream.write(summaryLines(result, relative(from, result.destination.path) || '.', stream).join('\n') + '\n');
}

function summaryLines({ rendering, plan }: SynthResult, folder: string, stream: NodeJS.WriteStream): string[] {
  const { green, yellow, red, bold } = colorsFor(stream);
  const removed = plan.removed.filter((path) => !isInLocalFolder(path));
  const changes = [
    ...plan.created.map(({ path }) => green(`  + ${path}`)),
    ...plan.changed.map(({ path }) => yellow(`  ~ ${path}`)),
    ...removed.map((path) => red(`  - ${path}`)),
  ];
  const objects = plural(
    rendering.files.reduce((sum, { resources, content }) => sum + (content === undefined ? 0 : resources.length), 0),
    'object',
  );
  if (changes.length === 0) return [`${bold(folder)} is up to date: ${objects}`];

  const counts = Object.entries({ added: plan.created, changed: plan.changed, removed }).filter(
    ([, files]) => files.length > 0,
  );
  const written = new Set([...plan.created, ...plan.changed]);
  const former = new Set(
    removed.map((path) => clusterPrefixOf(path) + basename(path).replace(/^\d\d-|\.(secret\.yml|enc\.yaml)$/g, '')),
  );
  const steps = rendering.clusters.flatMap(({ prefix, files, settings }) => {
    const touched = files.filter((file) => written.has(file));
    const isFirst = touched.length > 0 && files.every(({ path }) => !plan.present.has(path));
    const needsKubectl =
      isFirst || touched.some(({ form, content }) => content && (form === 'local' || !settings.repo));
    const kubeconfig = settings.kubeconfig?.replace(/^(~\/)?(.*)$/s, (_path, home: string | undefined, rest: string) =>
      home ? home + shellWord(rest) : shellWord(resolve(rendering.workspace.rootDir, rest)),
    );
    const context =
      (kubeconfig ? ` --kubeconfig ${kubeconfig}` : '') +
      (settings.context ? ` --context ${shellWord(settings.context)}` : '');
    const isHandedOver = ({ secret, resources }: OutputFile): boolean =>
      secret !== undefined && !isSecret(resources[0].object) && former.has(prefix + stemOf(secret.object));
    if (touched.some(isHandedOver)) {
      const cluster = settings.name === undefined ? '' : ` --cluster ${settings.name}`;
      return [`argosmith apply${cluster}   # hands the live Secrets over to the Sealed Secrets controller`];
    }
    const why = isFirst || !settings.repo ? '' : '   # a Secret changed, and git does not carry it';
    return needsKubectl
      ? [`kubectl apply -f ${shellWord(prefix ? `${folder}/${prefix.slice(0, -1)}` : folder)}${context}${why}`]
      : [];
  });
  const { ownKey } = rendering.secrets;
  const callbacks = rendering.clusters.flatMap(({ argocd }) =>
    argocd?.callbackUrl ? [`single sign-on: the provider must allow the callback ${argocd.callbackUrl}`] : [],
  );
  const hasCommittedChange = removed.length > 0 || plan.writes.some(({ path }) => !isInLocalFolder(path));
  if (hasCommittedChange && rendering.clusters.some(({ settings }) => settings.repo))
    steps.unshift('git add -A && git commit && git push');
  return [
    `${bold(folder)}: ${objects}; files ${counts.map(([verb, files]) => `${verb} ${files.length}`).join(', ')}`,
    ...(changes.length <= MAX_LISTED ? changes : []),
    ...callbacks,
    ...(ownKey ? [`the secret state opens only with the key in ${ownKey}: back it up, or set ageRecipients`] : []),
    ...(steps.length > 0 ? ['next:', ...steps.map((step) => `  ${step}`)] : []),
  ];
}
