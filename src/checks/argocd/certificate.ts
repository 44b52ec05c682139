import type { Rule } from '../rule';

const MAX_HOURS = 825 * 24;

/** Only a warning, since a shorter life means a new certificate for everyone to trust. */
export const certificateLifetime: Rule = {
  name: 'certificate-lifetime',
  check(inventory, report) {
    const { namespace = '', certificate } = inventory.input.app?.model.argocd ?? {};
    if (!certificate || certificate.validityHours <= MAX_HOURS) return;
    for (const secret of inventory.find('Secret', namespace, certificate.secret)) {
      const cause = 'holds a certificate for more than 825 days, which macOS and iOS refuse even when it is trusted';
      report(secret, cause, `set tls.validityHours to ${MAX_HOURS} or less`, 'warning');
    }
  },
};
