import { resolve } from 'node:path';
import {
  parseOwnProps,
  readTextFile,
  workspaceOf,
  GitOpsChart,
  dnsLabel,
  objectName,
  stringMap,
  text,
  badProps,
  props,
  SecretValue,
  IN_CLUSTER,
  certificatesIn,
} from 'argosmith/kit';
import { Lazy } from 'cdk8s';
import type { Construct } from 'constructs';
import * as v from 'valibot';
import { addObject } from '../shared/objects';
import { httpUrl, issuedSecret, listOf, nameOrId } from '../shared/props';
import { argoCdAround, claim } from '../shared/surroundings';

const remoteClusterProps = props({
  /** The URL of its API server, as Argo CD reaches it. */
  server: v.pipe(
    httpUrl,
    v.startsWith('https://', 'use https: the credentials would travel in the clear'),
    v.transform((url) => url.replace(/\/+$/, '')),
    v.notValue(IN_CLUSTER, "leave it out: Argo CD's own cluster needs no registration"),
  ),
  /**
   * Its name in Argo CD.
   * @default the construct's id
   */
  name: v.optional(objectName),
  /**
   * A bearer token, such as that of a `ServiceAccountToken` over there. Give exactly one of the four kinds of
   * credentials.
   * @default none
   */
  token: v.optional(issuedSecret),
  /**
   * A client certificate and its key, in PEM.
   * @default none
   */
  clientCertificate: v.optional(
    props({
      /** The certificate. */
      certificate: issuedSecret,
      /** Its private key. */
      key: issuedSecret,
    }),
  ),
  /**
   * For EKS, with the IAM identity of Argo CD's pods.
   * @default none
   */
  awsAuthConfig: v.optional(
    props({
      /** The cluster's name in EKS. */
      clusterName: text,
      /**
       * A role to assume.
       * @default the pods' own
       */
      roleARN: v.optional(text),
      /**
       * A profile of the AWS configuration.
       * @default none
       */
      profile: v.optional(text),
    }),
  ),
  /**
   * A program in Argo CD's image that gives credentials, such as `argocd-k8s-auth`.
   * @default none
   */
  execProviderConfig: v.optional(
    props({
      /** The program's name or path. */
      command: text,
      /**
       * Its arguments.
       * @default none
       */
      args: v.optional(v.array(v.string())),
      /**
       * Its environment variables, which may be SecretValues.
       * @default none
       */
      env: v.optional(v.record(text, v.union([v.string(), issuedSecret]))),
      /**
       * The version of the credentials that it prints.
       * @default 'client.authentication.k8s.io/v1beta1'
       */
      apiVersion: v.optional(text, 'client.authentication.k8s.io/v1beta1'),
    }),
  ),
  /**
   * A PEM file with the authority of the server's certificate. Only certificates are taken from it.
   * @default the public authorities
   */
  certificateAuthority: v.optional(text),
  /**
   * The name in the server's certificate.
   * @default the URL's host
   */
  serverName: v.optional(text),
  /**
   * The only namespaces that Argo CD may manage there.
   * @default all, and cluster-scoped objects
   */
  namespaces: v.optional(listOf(dnsLabel)),
  /**
   * With `namespaces`, lets it manage cluster-scoped objects as well.
   * @default false
   */
  clusterResources: v.optional(v.literal(true)),
  /**
   * Keeps the cluster to one AppProject.
   * @default every project may use it
   */
  project: v.optional(objectName),
  /**
   * For the selector and parameters of an ApplicationSet's cluster generator.
   * @default none
   */
  labels: v.optional(stringMap),
  /**
   * For the parameters of an ApplicationSet's cluster generator.
   * @default none
   */
  annotations: v.optional(stringMap),
});

export type RemoteClusterProps = v.InferInput<typeof remoteClusterProps>;
type Checked = v.InferOutput<typeof remoteClusterProps>;

const CREDENTIALS = ['token', 'clientCertificate', 'awsAuthConfig', 'execProviderConfig'] as const;

/** Registers another cluster with this one's Argo CD, which can then deploy to it. Its Secret is a local file. */
export class RemoteCluster extends GitOpsChart {
  readonly server: string;

  constructor(scope: Construct, id: string, given: RemoteClusterProps) {
    const props = parseOwnProps(remoteClusterProps, given, id, new.target !== RemoteCluster);
    super(scope, id, { bootstrap: true });
    const { server, namespaces, clusterResources, project, annotations } = props;
    const subject = this.node.path;
    const kinds = CREDENTIALS.filter((kind) => props[kind]);
    if (kinds.length !== 1)
      badProps(
        subject,
        `the cluster has ${kinds.join(' and ') || 'no credentials'}`,
        `give exactly one of ${CREDENTIALS.join(', ')}`,
      );
    if (clusterResources && !namespaces)
      badProps(subject, 'clusterResources has no effect without namespaces', 'remove it');
    claim(
      this,
      `the server ${server}${project ? ` in project ${project}` : ''}`,
      'register it once: Argo CD tells clusters apart by their URL',
    );
    this.server = server;

    const name = nameOrId(props.name, id);
    const metadata = {
      name: `cluster-${name}`,
      namespace: Lazy.any({ produce: () => argoCdAround(this)?.namespace ?? 'argocd' }) as string,
      labels: { ...props.labels, 'argocd.argoproj.io/secret-type': 'cluster' },
      annotations,
    };
    const config = configOf(props, props.certificateAuthority && this.#readAuthority(props.certificateAuthority));
    addObject(this, 'Secret', metadata, {
      stringData: {
        name,
        server,
        config,
        namespaces: namespaces?.join(','),
        clusterResources: clusterResources && 'true',
        project,
      },
    });
  }

  #readAuthority(path: string): string {
    const pem = certificatesIn(readTextFile(resolve(workspaceOf(this).rootDir, path))).join('');
    return (
      pem ||
      badProps(
        this.node.path,
        `${path} holds no PEM certificate`,
        "give the text that starts with BEGIN CERTIFICATE; a kubeconfig's has to be base64-decoded first",
      )
    );
  }
}

/** JSON.stringify leaves its mark on a mask, so any character in a secret is escaped. */
function configOf(
  { token, clientCertificate, awsAuthConfig, execProviderConfig, serverName }: Checked,
  authority: string | undefined,
): string {
  const trimming = {
    label: 'trim',
    compute: ([value]: readonly string[]) => value.trim(),
    template: ([value]: readonly string[]) => `(trim ${value})`,
  };
  return JSON.stringify({
    bearerToken: token && SecretValue.derived([token], trimming),
    awsAuthConfig,
    execProviderConfig,
    tlsClientConfig: {
      insecure: false,
      serverName,
      caData: authority && Buffer.from(authority).toString('base64'),
      certData: clientCertificate?.certificate.base64(),
      keyData: clientCertificate?.key.base64(),
    },
  });
}
