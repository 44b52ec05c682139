import type { Rule } from '../rule';

/** Fields of custom resources that take either a credential or a reference to a Secret. */
export const leakInlineCredential: Rule = {
  name: 'leak-inline-credential',
  check(inventory, report) {
    for (const auth of inventory
      .all('Kiali.kiali.io')
      .filter(({ resource }) => !resource.sealed)
      .flatMap((kiali) => kiali.select('spec.external_services.*.auth'))) {
      for (const field of [auth.get('token'), auth.get('password')]) {
        if (field.text && !field.text.startsWith('secret:'))
          report(field, 'holds a credential in the clear', 'put it into a Secret, and write secret:NAME:KEY here');
      }
    }
  },
};
