// Runs the draft, and changes it until it passes: old faults are allowed by name, and what still fails is not
// converted.

import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { Application } from '../../../../charts/applications/application';
import { ApplicationSet } from '../../../../charts/applications/application-set';
import { ArgosmithError, isError, throwOnErrors, type Finding } from '../../../base/errors/finding';
import { programOf } from '../../../constructs/collect';
import { GitOpsApp } from '../../../constructs/gitops-app';
import { GitOpsChart } from '../../../constructs/gitops-chart';
import { describe, identityOf, isNamespace, isSecret, type KubeObject } from '../../../model/object';
import { render } from '../../../synth/pipeline';
import type { Rendering } from '../../../synth/rendering';
import { allowValue, create, withSecretValues } from '../trial';
import { draftOf, type Basis, type Draft, type Statement } from './draft';
import { fateOf, keep, nameOf, type Entry } from './model';
import { holdsNewSecret, withParsedValues } from './secrets';
import type { SourceContext } from './sources';

/** These may be about what the conversion itself changed, so the Application had better stay as it was. */
const RULES_OF_CONVERSION = ['argocd-project', 'argocd-folder-size', 'leak-ignored-input'];

export interface Settled {
  readonly draft: Draft;
  /** Undefined if errors are left that no change of ours ends. */
  readonly rendering?: Rendering;
  /** What main.ts allows by name, by the entry that has it. */
  readonly allowed: ReadonlyMap<Finding, Entry>;
  readonly errors: readonly Finding[];
}

export function settle(basis: Basis, around: Pick<SourceContext, 'checkout' | 'stash'>): Settled {
  const allowed = new Map<Finding, Entry>();
  for (;;) {
    for (const entry of basis.entries.filter((one) => fateOf(one) === 'kept')) {
      if (holdsNewSecret(withParsedValues(entry), { ...around, entry }))
        keep(entry, 'it cannot be converted, and holds a secret that git does not have', 'left');
    }
    const draft = draftOf(basis);
    try {
      const rendering = render(programOf(appOf(draft)), { secrets: 'skip' });
      throwOnErrors(strayObjects(rendering, basis));
      return { draft, rendering, allowed, errors: [] };
    } catch (error) {
      if (!(error instanceof ArgosmithError)) throw error;
      const errors = error.findings.filter(isError);
      if (!remedy(errors, draft, basis, allowed)) return { draft, allowed, errors };
    }
  }
}

/**
 * An Application would prune an object that the output renames, or gives to another. kubectl protects the two kinds.
 */
function strayObjects({ files }: Rendering, { entries }: Basis): Finding[] {
  const owners = new Map(
    files.flatMap(({ owner, resources }) => resources.map(({ object }) => [identityOf(object), owner])),
  );
  return entries
    .filter((entry) => fateOf(entry) === 'converted')
    .flatMap((entry) =>
      entry.objects.filter(
        (object) => !isNamespace(object) && !isSecret(object) && owners.get(identityOf(object)) !== nameOf(entry),
      ),
    )
    .map((object) => ({ severity: 'error', subject: describe(object), message: 'would get another name or owner' }));
}

/** An Application that the API server refuses would stop the sync of the root, and so of all the others. */
function mayWaive(rule: string, object: KubeObject, entry: Entry): boolean {
  if (object === entry.object && /^(schema|invalid-.*)$/.test(rule)) return false;
  return entry.fate !== 'converted' || !RULES_OF_CONVERSION.includes(rule);
}

function appOf({ appProps, projects, statements }: Draft): GitOpsApp {
  const app = new GitOpsApp(appProps);
  if (projects.objects.length > 0) {
    const chart = new GitOpsChart(app, projects.id, { namespace: projects.namespace, bootstrap: true });
    for (const object of projects.objects) new ApiObject(chart, object.metadata.name, object);
  }
  for (const statement of statements) run(app, statement);
  return app;
}

function run(scope: Construct, { id, className, props, removed, inner }: Statement): void {
  if (className === 'Application') new Application(scope, id, withSecretValues(props));
  else if (className === 'ApplicationSet') new ApplicationSet(scope, id, withSecretValues(props));
  else {
    const chart = create(scope, id, { className, props, removed: [...removed] });
    for (const statement of inner) run(chart, statement);
  }
}

/** Whether anything changed. Each change allows one more thing or gives one up, so this cannot go on for ever. */
function remedy(errors: readonly Finding[], draft: Draft, basis: Basis, allowed: Map<Finding, Entry>): boolean {
  const waivedBefore = new Set(basis.waive.map((waiver) => JSON.stringify(waiver)));
  const waived = new Set(waivedBefore);
  const culpritOf = culpritsIn(draft, basis);
  const hopeless = new Map<Entry, Finding>();
  const count = allowed.size;
  for (const finding of errors) {
    const { entry, object, piece } = culpritOf(finding);
    if (!entry) continue;
    const { rule } = finding;
    const waiver = rule &&
      object && { rule, kind: object.kind, namespace: object.metadata.namespace, name: object.metadata.name };
    if (piece && allowValue(piece, finding)) allowed.set(finding, entry);
    else if (waiver && mayWaive(waiver.rule, object, entry) && !waivedBefore.has(JSON.stringify(waiver))) {
      if (!waived.has(JSON.stringify(waiver))) basis.waive.push(waiver);
      waived.add(JSON.stringify(waiver));
      allowed.set(finding, entry);
    } else if (!hopeless.has(entry)) hopeless.set(entry, finding);
  }
  if (hopeless.size === 0) return allowed.size > count;

  for (const [entry, { subject, message }] of hopeless) {
    const cause = subject?.includes(' ') ? `${subject}: ${message}` : message;
    keep(entry, cause, entry.fate === 'converted' ? 'kept' : 'left');
  }
  // A waiver for an object that is gone would be an error itself. The others are found again.
  basis.waive.length = 0;
  for (const [finding, entry] of allowed) if (finding.rule || fateOf(entry) !== 'converted') allowed.delete(finding);
  return true;
}

interface Culprit {
  readonly entry?: Entry;
  /** What a waiver would name. */
  readonly object?: KubeObject;
  readonly piece?: Entry['pieces'][number];
}

/** A finding's subject is a construct's path, or an object. */
function culpritsIn({ statements }: Draft, { entries }: Basis): (finding: Finding) => Culprit {
  const byId = new Map(statements.map((statement) => [statement.id, statement]));
  // Of several entries that have an object, the last is to blame.
  const byObject = new Map(
    entries
      .filter((entry) => ['converted', 'kept'].includes(fateOf(entry)))
      .flatMap((entry) => [...entry.objects, entry.object].map((object) => [describe(object), { entry, object }])),
  );
  return ({ subject = '' }) => {
    const [id, innerId] = subject.split('/');
    const statement = byId.get(id);
    if (!statement) return byObject.get(subject) ?? {};
    const { entry, inner } = statement;
    const piece = entry.pieces[1 + inner.findIndex((one) => one.id === innerId)];
    return { entry, piece, object: entry.objects.find(isSecret) ?? entry.objects[0] };
  };
}
