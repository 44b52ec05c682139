import { formatPath } from '../../base/data';
import type { Field } from '../field';
import type { Inventory } from '../inventory';
import { containersOf, podsOf } from '../references/pods';
import type { Report, Rule } from '../rule';
import { literalsIn, type Strictness } from './literals';
import { hasCredentialShape } from './recognize';

const HELM_VALUES = ['spec', 'spec.template.spec'].flatMap((spec) => [`${spec}.source.helm`, `${spec}.sources[].helm`]);

/** Settings that take either a credential or a reference to a Secret, and were given the credential. */
export const leakInlineCredential: Rule = {
  name: 'leak-inline-credential',
  check(inventory, report) {
    const search = (field: Field, strictness: Strictness, fix: string): void => {
      for (const { path, key } of field.resource.sealed ? [] : literalsIn(field.value, strictness)) {
        const found = path.reduce((parent: Field, step) => parent.entry(step), field);
        // A credential that has a shape of its own also has a rule of its own.
        if (key || !hasCredentialShape(found.text))
          report(found, `holds ${key ? formatPath([key]) : 'a credential'} in the clear`, fix);
      }
    };
    for (const map of inventory.all('ConfigMap')) {
      if (map.get('metadata.name').text === 'argocd-cm') {
        search(
          map.get('data'),
          'any',
          'use `sso` on ArgoCd, or write $KEY here and give KEY a SecretValue in values.configs.secret.extra',
        );
      } else if (!map.get('metadata.name').text.startsWith('argosmith-seed')) {
        search(map.get('data'), 'random', 'put it into a Secret, as a SecretValue, and mount or refer to that');
      }
    }
    for (const container of inventory.shared(podsOf).flatMap(containersOf)) {
      search(container.get('env'), 'random', 'put it into a Secret, as a SecretValue, and use valueFrom.secretKeyRef');
    }
    for (const application of inventory.all('Application.argoproj.io', 'ApplicationSet.argoproj.io')) {
      for (const helm of HELM_VALUES.flatMap((path) => application.select(path))) {
        search(helm, 'any', "put it into a Secret, as a SecretValue, and name that in the chart's values");
      }
    }
    checkKiali(inventory, report);
  },
};

function checkKiali(inventory: Inventory, report: Report): void {
  const readable = inventory.all('Kiali.kiali.io').filter(({ resource }) => !resource.sealed);
  for (const auth of readable.flatMap((kiali) => kiali.select('spec.external_services.*.auth'))) {
    for (const field of [auth.get('token'), auth.get('password')]) {
      if (!field.text || field.text.startsWith('secret:')) continue;
      report(field, 'holds a credential in the clear', 'put it into a Secret, and write secret:NAME:KEY here');
    }
  }
}
