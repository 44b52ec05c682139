import { resolve } from 'node:path';
import {
  parseOwnProps,
  readTextFile,
  workspaceOf,
  GitOpsChart,
  badProps,
  SecretValue,
  certificatesIn,
} from 'argosmith/kit';
import { Lazy } from 'cdk8s';
import type { Construct } from 'constructs';
import { addObject } from '../shared/objects';
import { nameOrId } from '../shared/props';
import { argoCdAround, claim } from '../shared/surroundings';
import { remoteClusterProps, type Checked, type RemoteClusterProps } from './remote-cluster-props';

export type { RemoteClusterProps };

const CREDENTIALS = ['token', 'clientCertificate', 'awsAuthConfig', 'execProviderConfig'] as const;

/** Registers another cluster with this one's Argo CD, which can then deploy to it. */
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
