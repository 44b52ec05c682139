import {
  parseOwnProps,
  deepMerge,
  formatPath,
  mapLeaves,
  declarationOf,
  GitOpsChart,
  freeForm,
  text,
  badProps,
  props,
} from 'argosmith/kit';
import type { Construct } from 'constructs';
import * as v from 'valibot';
import {
  ApplicationSet as ApplicationSetResource,
  type ApplicationSetSpec,
  type ApplicationSetSpecGenerators,
} from '../../imports/argoproj.io';
import { nameOrId } from '../shared/props';
import { pasteable, specOf, specProps, unpasted } from './spec';

const applicationSetProps = props({
  /**
   * Each result of a generator becomes one Application. Its parameters fill the `{{ .name }}` templates in the other
   * props.
   */
  generators: pasteable<readonly ApplicationSetSpecGenerators[]>('list'),
  /** The name of each Application, such as `'{{ .name }}-guestbook'`. */
  applicationName: v.pipe(
    text,
    v.includes('{{', "use a parameter, as in '{{ .name }}-guestbook', so that each Application gets its own name"),
  ),
  ...specProps.entries,
  /**
   * Any other field of the ApplicationSet's own spec, such as `strategy`.
   * @default none
   */
  spec: v.optional(freeForm),
});

export type ApplicationSetProps = v.InferInput<typeof applicationSetProps>;

/** `{{name}}` or `{{path.basename}}`: a parameter in the older syntax, which Go would take for a function. */
const DOTLESS_PARAMETER =
  /\{\{-?\s*(?!(?:end|else|break|continue|now|true|false|uuidv4)\b)([a-z]\w*(?:\.[\w/-]+|\[\d+\])*)\s*-?\}\}/i;

/** An Argo CD ApplicationSet, with Go templates. The root Application creates it. */
export class ApplicationSet extends GitOpsChart {
  constructor(scope: Construct, id: string, given: ApplicationSetProps) {
    const props = parseOwnProps(applicationSetProps, given, id, new.target !== ApplicationSet);
    super(scope, id);
    declarationOf(this).delivery = 'root';
    const { applicationName: name, labels, annotations } = props;
    const subject = this.node.path;
    const goTemplate = props.spec?.goTemplate !== false;
    const own: ApplicationSetSpec = {
      goTemplate: goTemplate || undefined,
      goTemplateOptions: goTemplate ? ['missingkey=error'] : undefined,
      generators: unpasted(subject, 'generators', 'list', props.generators) ?? [],
      template: { metadata: { name, labels, annotations }, spec: specOf(subject, props, true) },
      // Without it, an item that drops out of a generator takes its volumes with it.
      syncPolicy: props.cascadeDelete ? undefined : { preserveResourcesOnDeletion: true },
    };
    const spec = deepMerge(own, props.spec) as unknown as ApplicationSetSpec;
    if (goTemplate) refuseDotlessParameters(subject, spec);
    new ApplicationSetResource(this, 'set', { metadata: { name: nameOrId(props.name, id) }, spec });
  }
}

function refuseDotlessParameters(subject: string, { template }: ApplicationSetSpec): void {
  mapLeaves(template, (leaf, path) => {
    // A quoted string inside a template is how one writes braces for a later reader, such as Helm.
    const [found, parameter] =
      DOTLESS_PARAMETER.exec(String(leaf).replace(/\{\{-?\s*(`[^`]*`|"[^"]*")\s*-?\}\}/g, '')) ?? [];
    if (found)
      badProps(
        subject,
        `${formatPath(['template', ...path])} holds ${found}, which is not a Go template's parameter`,
        `write {{ .${parameter} }}, or set spec: { goTemplate: false }`,
      );
  });
}
