import { InputError, placeOf, badProps, SecretValue, type GitOpsChart } from 'argosmith/kit';
import type { Checked } from './props';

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
    const compute = ([value]: readonly string[]): string =>
      /^\$2[aby]\$\d\d\$[./A-Za-z0-9]{53}$/.test(value)
        ? value
        : refuse('adminPasswordHash is not a bcrypt hash', 'give the password itself as adminPassword');
    put({ 'admin.password': SecretValue.derived([adminPasswordHash], { label: 'checked', compute }) });
    return 'supplied';
  }
  if (!adminPassword) return undefined;

  const name = `${namespace}/admin-password`;
  adminPassword.aliases.add(name);
  // Argo CD ends every login from before the hash's time.
  const hashed = (field: 'hash' | 'time'): SecretValue =>
    SecretValue.of({ kind: 'hash', from: [adminPassword], name: `${name}-hash`, field });
  put({ 'admin.password': hashed('hash'), 'admin.passwordMtime': hashed('time') });
  const { kind, name: ownName = name } = adminPassword.origin ?? {};
  return kind === 'generated' ? ownName : 'supplied';
}
