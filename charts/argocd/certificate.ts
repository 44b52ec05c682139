import {
  placeOf,
  declarationOf,
  SecretValue,
  checkedPair,
  selfSignedPair,
  type Problem,
  type GitOpsChart,
} from 'argosmith/kit';
import * as v from 'valibot';
import { Certificate } from '../../imports/cert-manager.io';
import { addObject } from '../shared/objects';
import type { Exposure } from './exposure';
import type { Checked } from './props';
import { selfSignedTls } from './props/tls';

/** Sees to it that the TLS Secret exists. */
export function addCertificate(
  chart: GitOpsChart,
  { tls: given, namespace }: Checked,
  { tlsSecret, hosts }: Exposure,
): void {
  if (!tlsSecret) return;
  const tls = given || v.parse(selfSignedTls, {});
  if ('existingSecret' in tls)
    return void declarationOf(chart).needs.push({ kind: 'Secret', namespace, name: tlsSecret });
  if ('issuerRef' in tls) {
    new Certificate(chart, 'certificate', {
      metadata: { name: tlsSecret },
      spec: { secretName: tlsSecret, dnsNames: [...hosts], issuerRef: tls.issuerRef },
    });
    return;
  }

  const blame = (): Pick<Problem, 'place' | 'subject'> => ({ subject: chart.node.path, place: placeOf(chart) });
  const secretOf = (source: string | SecretValue): SecretValue =>
    typeof source === 'string' ? SecretValue.fromFile(source) : source;
  const { certificate, key } =
    'certificate' in tls
      ? checkedPair({ certificate: secretOf(tls.certificate), key: secretOf(tls.key) }, hosts, blame)
      : selfSignedPair(`${namespace}/tls`, {
          hosts: [...new Set([...hosts, ...tls.altNames])],
          organization: tls.organization,
          validityHours: tls.validityHours,
          rsaBits: tls.rsaBits,
          usages: tls.usages.toSorted(),
        });
  addObject(
    chart,
    'Secret',
    { name: tlsSecret },
    { type: 'kubernetes.io/tls', stringData: { 'tls.crt': certificate, 'tls.key': key } },
  );
}
