import {
  parseOwnProps,
  getPath,
  placeOf,
  declarationOf,
  workspaceOf,
  GitOpsChart,
  DNS_LABEL,
  badProps,
  userValuesOf,
  type Data,
  type ValuesOf,
  type WithTypedValues,
} from 'argosmith/kit';
import type { Construct } from 'constructs';
import { setAdminPassword } from './admin-password';
import type { BuiltInValues } from './built-in/values.generated';
import { addCertificate } from './certificate';
import { ARGO_CD_VALUE_CHECKS } from './check-values';
import { crdUpdater } from './crds';
import { exposureOf, lifetimeOf, type Exposure } from './exposure';
import { addAnnotatedIngress } from './ingress/annotated';
import { addGatewayRoutes } from './ingress/gateway';
import type { Route } from './ingress/route';
import { addTraefik } from './ingress/traefik';
import { serverNameOf } from './names';
import { argoCdProps, type ArgoCdProps, type Checked } from './props';
import { requireRedisPassword } from './redis';
import { addRepositories } from './repositories';
import { addSealing } from './sealed-secrets';
import { addSopsKey } from './sops';
import { addSsoSecret, signInOf } from './sso';
import { valuesOf } from './values';
import { chartSourceOf, imageOf, requireBuiltInVersion } from './version';

export type { ArgoCdProps };

type ArgoCdValues<Source, Given> = 'chart' extends Given ? ValuesOf<Source, { name: 'argo-cd' }> : BuiltInValues;

/** Argo CD, with its certificate, ingress and credentials. kubectl installs it, and it then follows its own files. */
export class ArgoCd<
  const Source = ArgoCdProps['chart'],
  const Unused extends string = string,
  Given extends keyof ArgoCdProps = keyof ArgoCdProps,
> extends GitOpsChart {
  /** Where people reach it, if it has a `hostname`. */
  readonly url?: string;

  constructor(
    scope: Construct,
    id: string,
    given: WithTypedValues<ArgoCdProps, ArgoCdValues<Source, Given>, Source, Unused, Given> = {},
  ) {
    const props = parseOwnProps(argoCdProps, given, id, new.target !== ArgoCd);
    const { namespace, namespaceLabels, chart, releaseName = id } = props;
    super(scope, id, { namespace, namespaceLabels, bootstrap: true });
    const subject = this.node.path;
    if (!DNS_LABEL.test(releaseName))
      badProps(subject, `${JSON.stringify(id)} cannot be the name of a release`, "set releaseName, such as 'argocd'");

    const { rootDir } = workspaceOf(this);
    const givenValues = userValuesOf(this, props);
    const exposure = exposureOf(props, givenValues.values, subject);
    const signIn = signInOf(this, props, exposure.url, givenValues.values);
    const { user, ownValues } = valuesOf(props, exposure, signIn, givenValues, rootDir, subject);
    if (chart) {
      declarationOf(this).release = {
        subject,
        name: releaseName,
        namespace,
        chart: chartSourceOf(chart, subject),
        user,
        ownValues,
        valueChecks: ARGO_CD_VALUE_CHECKS,
        amend: crdUpdater(props.version),
        locate: () => placeOf(this),
      };
      requireRedisPassword(this, user.values);
    } else {
      requireBuiltInVersion(props.version, subject);
      const { BuiltInInstall } = require('./built-in') as typeof import('./built-in');
      new BuiltInInstall(this, 'install', { releaseName, namespace, user, ownValues });
    }

    addCertificate(this, props, exposure);
    this.#publish(props, exposure, releaseName, user.values);
    addRepositories(this, props.repositories, user.values);
    if (signIn) addSsoSecret(this, signIn);
    this.url = exposure.url;
    declarationOf(this).install = {
      namespace,
      url: exposure.url,
      callbackUrl: signIn?.callbackUrl,
      certificate: lifetimeOf(props, exposure),
      image: imageOf(props, user.values),
      adminPassword: setAdminPassword(this, props),
      sops: props.sops ? addSopsKey(this, namespace) : undefined,
      sealing: addSealing(this, props.sealedSecrets, namespace, user.values),
    };
  }

  #publish({ ingress, namespace }: Checked, exposure: Exposure, releaseName: string, values: Data): void {
    if (!ingress) return;
    const service = serverNameOf(releaseName, values);
    const httpPort = Number(getPath(values, ['server', 'service', 'servicePortHttp']) ?? 80);
    const httpsPort = Number(getPath(values, ['server', 'service', 'servicePortHttps']) ?? 443);
    const route: Route = {
      ...exposure,
      name: ingress.name ?? service,
      namespace,
      hostname: exposure.hosts[0],
      service,
      port: exposure.termination === 'server' ? httpsPort : httpPort,
      grpcPort: httpsPort,
    };
    if (ingress.controller === 'traefik') addTraefik(this, ingress, route);
    else if (ingress.controller === 'gateway') addGatewayRoutes(this, ingress, route);
    else addAnnotatedIngress(this, ingress, route);
  }
}
