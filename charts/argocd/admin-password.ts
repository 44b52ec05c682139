import {
  InputError,
  placeOf,
  badProps,
  SecretValue,
  type GitOpsChart,
  type Fields,
  type SecretContext,
} from 'argosmith/kit';
import type { Checked } from './props';

/** bcrypt ignores what follows. */
const MAX_BYTES = 72;
const COST = 10;

/** Puts the password's hash into argocd-secret, and gives what `ArgoCdInstall.adminPassword` says of it. */
export function setAdminPassword(
  chart: GitOpsChart,
  { adminPassword, adminPasswordHash, namespace }: Checked,
): string | undefined {
  const refuse = (message: string, fix: string): never => {
    throw new InputError({ subject: chart.node.path, place: placeOf(chart), message, fix });
  };
  const put = (data: Record<string, SecretValue>): void =>
    void chart.patch({ kind: 'Secret', name: 'argocd-secret' }, (secret) =>
      Object.assign(secret, { data: { ...secret.data, ...data } }),
    );

  if (adminPasswordHash) {
    if (adminPassword)
      badProps(chart.node.path, 'adminPassword and adminPasswordHash are both set', 'keep one of the two');
    const hash = SecretValue.derived((context) => {
      const value = context.reveal(adminPasswordHash);
      return /^\$2[aby]\$\d\d\$[./A-Za-z0-9]{53}$/.test(value)
        ? value
        : refuse('adminPasswordHash is not a bcrypt hash', 'give the password itself as adminPassword');
    });
    put({ 'admin.password': hash });
    return 'supplied';
  }
  if (!adminPassword) return undefined;

  const name = `${namespace}/admin-password`;
  adminPassword.aliases.add(name);
  // A new salt or time would end every login, so both are remembered for as long as the password stays.
  const hashed = (context: SecretContext): Fields => {
    const password = context.reveal(adminPassword);
    if (Buffer.byteLength(password) > MAX_BYTES)
      refuse(`adminPassword is longer than the ${MAX_BYTES} bytes that bcrypt reads`, 'shorten it');
    return context.remember([`${name}-hash`], { password }, () => ({
      hash: (require('bcryptjs') as typeof import('bcryptjs')).hashSync(password, COST),
      time: new Date().toISOString().replace(/\.\d+/, ''),
    }));
  };
  put({
    'admin.password': SecretValue.derived((context) => hashed(context).hash),
    'admin.passwordMtime': SecretValue.derived((context) => hashed(context).time),
  });
  const { kind, name: ownName = name } = adminPassword.origin ?? {};
  return kind === 'generated' ? ownName : 'supplied';
}
