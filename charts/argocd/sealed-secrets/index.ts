import { X509Certificate } from 'node:crypto';
import { resolve } from 'node:path';
import {
  SEALING_KEY_LABEL,
  badProps,
  certificatesIn,
  getPath,
  readTextFile,
  selfSignedPair,
  workspaceOf,
  type ArgoCdInstall,
  type Data,
  type GitOpsChart,
} from 'argosmith/kit';
import { addObject } from '../../shared/objects';
import { KEY_SECRET, addController } from './controller';
import { addHealthCheck } from './health';
import type { SealedSecrets } from './props';

/** The controller does not look at the dates, and kubeseal refuses a certificate that has expired. */
const VALIDITY_HOURS = 30 * 365 * 24;

/** Gives the certificate to seal with, and installs the controller unless the cluster has one. */
export function addSealing(
  chart: GitOpsChart,
  given: SealedSecrets,
  namespace: string,
  values: Data,
): ArgoCdInstall['sealing'] {
  if (!given) return undefined;
  if (getPath(values, ['configs', 'cm', 'create']) !== false) addHealthCheck(chart);
  const pullSecrets = [getPath(values, ['global', 'imagePullSecrets'])].flat().map((each) => getPath(each, ['name']));
  if (given !== true && 'certificate' in given)
    return { certificate: readCertificate(chart, given.certificate), pullSecrets };

  const spec = {
    hosts: ['sealed-secrets'],
    organization: 'sealed-secrets',
    validityHours: VALIDITY_HOURS,
    rsaBits: 3072,
    usages: ['key_encipherment'],
  } as const;
  const { certificate, key } = selfSignedPair(`${namespace}/${KEY_SECRET}`, spec, true);
  addObject(
    chart,
    'Secret',
    { name: KEY_SECRET, labels: { [SEALING_KEY_LABEL]: 'active' } },
    { type: 'kubernetes.io/tls', stringData: { 'tls.crt': certificate, 'tls.key': key } },
  );
  addController(chart, namespace, values, given === true ? undefined : given.image);
  return { certificate, pullSecrets };
}

function readCertificate(chart: GitOpsChart, path: string): string {
  const [pem] = certificatesIn(readTextFile(resolve(workspaceOf(chart).rootDir, path)));
  if (pem && new X509Certificate(pem).publicKey.asymmetricKeyType === 'rsa') return pem;
  return badProps(
    chart.node.path,
    `${path} holds no RSA certificate`,
    `write it with: kubeseal --fetch-cert > ${path}`,
  );
}
