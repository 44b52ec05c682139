// The text of main.ts.

import { groupBy, type Data } from '../../../base/data';
import { toJsonText } from '../../../base/json';
import { Code, Commented, call, comment, literal } from '../../init/source';
import { Names, camelCase } from '../names';
import { withImports } from '../statements';
import type { Draft, Statement } from './draft';
import { labelOf, listAt, mapAt, textAt } from './model';

const APP = new Code('app');

export function programOf(draft: Draft): string {
  const { projects, statements } = draft;
  const variables = new Names(['app', 'projects'], '');
  const constants = new Constants(variables);
  const written = constants.shareIn(statements);
  const classNames = statements
    .flatMap((statement) => [statement, ...statement.inner])
    .map(({ className }) => className);
  const ofProjects = [
    call('const projects = new GitOpsChart', APP, projects.id, { namespace: projects.namespace, bootstrap: true }),
    ...projects.objects.map((object) => call('new ApiObject', new Code('projects'), object.metadata.name, object)),
  ];
  const hasProjects = projects.objects.length > 0;
  return withImports(new Set(['GitOpsApp', ...classNames, ...(hasProjects ? ['GitOpsChart', 'ApiObject'] : [])]), [
    call('const app = new GitOpsApp', withComments(draft.appProps)),
    constants.lines.join('\n'),
    hasProjects ? ofProjects.join('\n') : '',
    ...[...groupBy(written, ({ entry }) => entry.parent)].map(([parent, group]) =>
      [
        ...(parent ? [comment(`From the ${labelOf(parent)}`)] : []),
        ...group.map((one) => textOf(one, APP, variables)),
      ].join('\n'),
    ),
    'app.synth();',
  ]);
}

function withComments({ existing, waive, ...rest }: Data): Data {
  const names = listAt(existing).map((selector) => textAt(selector, 'name'));
  const mapped = new Code(`${literal(names, 60, '  ')}.map((name) => ({ kind: 'Namespace', name }))`);
  return {
    ...rest,
    existing: existing && new Commented('Something else makes these.', names.length > 2 ? mapped : existing),
    waive: waive && new Commented('Faults from before the import. Remove a line to see what is wrong.', waive),
  };
}

function textOf({ entry, id, className, props, removed, inner }: Statement, scope: Code, variables: Names): string {
  const variable =
    inner.length > 0 ? variables.claim(camelCase(`${/^\d/.test(id) ? 'the-' : ''}${id}-chart`)) : undefined;
  const made = call(`${variable ? `const ${variable} = ` : ''}new ${className}`, scope, id, props);
  const removals = removed.map((selector) => `\n  .remove(${literal(selector)})`).join('');
  return [
    ...(entry.fate === 'kept' ? [comment(`Argo CD renders this one: ${entry.reason}`)] : []),
    `${made.slice(0, -1)}${removals};`,
    ...inner.map((statement) => textOf(statement, new Code(variable as string), variables)),
  ].join('\n');
}

/** Settings that several charts have are written once. */
class Constants {
  readonly lines: string[] = [];

  constructor(private readonly variables: Names) {}

  shareIn(given: readonly Statement[]): Statement[] {
    const statements = given.map((statement) => ({ ...statement, props: { ...statement.props } }));
    const charts = statements.filter(({ entry }) => entry.fate === 'converted').map(({ props }) => props);
    for (const props of charts) props.application &&= { ...mapAt(props, 'application') };
    const specs = charts.map((props) => mapAt(props, 'application'));
    // A policy that always comes with the same other settings needs no name of its own.
    const variants = groupBy(specs, ({ syncPolicy }) => toJsonText(syncPolicy ?? null));
    const varied = [...variants.values()].filter((group) => new Set(group.map((spec) => toJsonText(spec))).size > 1);
    this.share(varied.flat(), 'syncPolicy', (policy) => (policy.automated === null ? 'manualSync' : 'autoSync'));
    this.share(charts, 'application', ({ project }) => camelCase(`in-${project}`));
    this.share(charts, 'applicationMetadata', ({ finalizers }) =>
      String(finalizers) === '' ? 'noCascade' : 'metadata',
    );
    return statements;
  }

  private share(owners: readonly Data[], key: string, nameFor: (value: Data) => string): void {
    const groups = groupBy(
      owners.filter((owner) => owner[key]),
      (owner) => literal(owner[key]),
    );
    for (const group of [...groups.values()].filter(({ length }) => length > 1).sort((a, b) => b.length - a.length)) {
      const value = mapAt(group[0], key);
      const head = `const ${this.variables.claim(nameFor(value))}`;
      this.lines.push(`${head} = ${literal(value, head.length + 4)};`);
      for (const owner of group) owner[key] = new Code(head.slice('const '.length));
    }
  }
}
