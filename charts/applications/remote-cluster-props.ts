import { IN_CLUSTER, dnsLabel, objectName, props, stringMap, text } from 'argosmith/kit';
import * as v from 'valibot';
import { httpUrl, issuedSecret, listOf } from '../shared/props';

export const remoteClusterProps = props({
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
export type Checked = v.InferOutput<typeof remoteClusterProps>;
