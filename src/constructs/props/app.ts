// The props of GitOpsApp and of Cluster.

import type { IResolver } from 'cdk8s';
import * as v from 'valibot';
import type { Rule } from '../../model/rule';
import { objectReference, dnsLabel, freeForm, objectSelector, repositoryUrl, stringMap, text } from './common';
import { props } from './parse';

export const repoProps = props({
  /** The git URL, as Argo CD reaches it. */
  url: repositoryUrl,
  /**
   * The branch, tag or commit to follow.
   * @default 'HEAD'
   */
  revision: v.optional(text),
  /**
   * The path of the output folder inside the repository.
   * @default where `outdir` is in the project's git repository
   */
  path: v.optional(
    v.pipe(
      text,
      v.regex(
        /^(?![/\\]|[A-Za-z]:)(?!(?:.*\/)?\.\.(?:\/|$))[^\\\n]+$/,
        'use a path from the root of the repository, such as infra/dist',
      ),
    ),
  ),
});

const rule: v.GenericSchema<Rule> = props({
  name: dnsLabel,
  check: v.custom<Rule['check']>((input) => typeof input === 'function', 'use a function of an object and `report`'),
});

const clusterEntries = {
  /**
   * The kubeconfig context of this cluster. `apply` and `diff --live` then accept no other.
   * @default the current context
   */
  context: v.optional(text),
  /**
   * The kubeconfig file of this cluster, from the project's folder or from `~/`. `--kubeconfig` overrides it.
   * @default kubectl's own
   */
  kubeconfig: v.optional(text),
  /**
   * The version that charts are rendered and objects are checked for.
   * @default '1.34.0'
   */
  kubernetesVersion: v.optional(
    v.pipe(v.string(), v.regex(/^v?1\.\d+(\.\d+)?$/, "use a version such as '1.34' or '1.34.2'")),
  ),
  /**
   * The kubectl image of the seed Job.
   * @default `registry.k8s.io/kubectl` at `kubernetesVersion`, or its like in the mirror that Argo CD's images come
   * from
   */
  seedImage: v.optional(text),
  /**
   * APIs that the cluster has although this app does not install them, such as `monitoring.coreos.com/v1`. Helm charts
   * see them.
   * @default none
   */
  apiVersions: v.optional(v.array(text)),
  /**
   * Files, folders or globs with CRDs that the cluster has. They are not installed; they give schemas and scopes.
   * @default none
   */
  crds: v.optional(v.array(text)),
  /**
   * Namespaces to create, by name, beyond those that charts use, and their labels and annotations.
   * @default none
   */
  namespaces: v.optional(
    v.record(
      dnsLabel,
      props({
        /**
         * Labels of the Namespace.
         * @default none
         */
        labels: v.optional(stringMap),
        /**
         * Annotations of the Namespace.
         * @default none
         */
        annotations: v.optional(stringMap),
      }),
    ),
  ),
  /**
   * Objects that something else puts into the cluster. They may be referred to, and a Namespace or Secret among them is
   * not written.
   * @default none
   */
  existing: v.optional(v.array(objectReference)),
  /**
   * Secrets to commit in the clear, each as `namespace/name`.
   * @default none
   */
  cleartextSecrets: v.optional(v.array(v.pipe(v.string(), v.regex(/^[^/]+\/[^/]+$/, 'use namespace/name')))),
  /**
   * Your own checks, which run on every object along with ours.
   * @default none
   */
  rules: v.optional(v.array(rule)),
  /**
   * Checks to waive, each for the objects that it selects.
   * @default none
   */
  waive: v.optional(
    v.array(
      props({
        /** The name of the rule, as its findings show it in brackets. */
        rule: text,
        ...objectSelector.entries,
      }),
    ),
  ),
  /**
   * The AppProject of the root Application and its children.
   * @default a project named gitops, if there is a `repo`
   */
  project: v.optional(
    props({
      /** @default 'gitops' */
      name: v.optional(dnsLabel),
      /**
       * Shown in Argo CD.
       * @default none
       */
      description: v.optional(v.string()),
      /** @default the repositories of the project's Applications */
      sourceRepos: v.optional(v.array(text)),
      /** @default every namespace of this cluster, and of each other cluster that one of its Applications names */
      destinations: v.optional(v.array(freeForm)),
      /** @default every kind */
      clusterResourceWhitelist: v.optional(v.array(freeForm)),
      /**
       * Any other field of an AppProject's spec, such as `roles`.
       * @default none
       */
      spec: v.optional(freeForm),
    }),
  ),
  /**
   * The Application that follows the output folder. It needs `repo`.
   * @default an Application named root
   */
  rootApplication: v.optional(
    props({
      /** @default 'root' */
      name: v.optional(dnsLabel),
      /**
       * Where Argo CD runs, if this app does not install it.
       * @default 'argocd'
       */
      namespace: v.optional(dnsLabel),
      /**
       * Merged over the Application's spec. `null` removes a field, as in `{ syncPolicy: { automated: null } }`.
       * @default none
       */
      spec: v.optional(freeForm),
    }),
  ),
};

export const ageRecipient = v.pipe(
  v.string(),
  v.regex(/^age1[02-9ac-hj-np-z]{58}$/, 'use an age public key, which starts with age1; `age-keygen -y` prints it'),
);

export const clusterProps = props({
  ...clusterEntries,
  /**
   * The age public keys that open this cluster's secrets, in place of the app's.
   * @default those of the app
   */
  ageRecipients: v.optional(v.pipe(v.array(ageRecipient), v.nonEmpty('name a key, or leave it out'))),
  /**
   * Changes to the app's `repo` for this cluster, such as another `revision`.
   * @default the app's
   */
  repo: v.optional(
    props({
      /**
       * The git URL, as Argo CD reaches it.
       * @default the app's
       */
      url: v.optional(repoProps.entries.url),
      /**
       * The branch, tag or commit to follow.
       * @default the app's
       */
      revision: repoProps.entries.revision,
      /**
       * The path of the output folder inside the repository.
       * @default the app's
       */
      path: repoProps.entries.path,
    }),
  ),
});

export const appProps = props({
  /**
   * The repository that the output is committed to.
   * @default none: there is no root Application, and kubectl delivers every chart
   */
  repo: v.optional(repoProps),
  /**
   * The age public keys of everyone who may read the secret state.
   * @default none: its key stays in this clone
   */
  ageRecipients: v.optional(v.array(ageRecipient), []),
  /** @default 'dist' */
  outdir: v.optional(text),
  /**
   * The project's folder, which paths in props are relative to.
   * @default the working directory; under the `argosmith` command, the folder of main.ts
   */
  rootDir: v.optional(text),
  /**
   * cdk8s resolvers for the values of ApiObjects.
   * @default none
   */
  resolvers: v.optional(
    v.array(
      v.custom<IResolver>(
        (input) => typeof (input as IResolver | null)?.resolve === 'function',
        'use a cdk8s IResolver',
      ),
    ),
    [],
  ),
  ...clusterEntries,
});

export type GitOpsAppProps = v.InferInput<typeof appProps>;
export type ClusterProps = v.InferInput<typeof clusterProps>;

export type CheckedAppProps = v.InferOutput<typeof appProps>;
export type CheckedClusterProps = v.InferOutput<typeof clusterProps>;
