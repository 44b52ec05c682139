import type { Command } from 'commander';
import { withExamples } from '../help';
import { withProjectOptions, type ProjectOptions } from '../project';

const work = (): Promise<typeof import('./actions')> => import('./actions');

export function addSecret(program: Command): void {
  const secret = program.command('secret').description('work with the remembered passwords, keys and certificates');
  withExamples(secret, {
    'argosmith secret list': 'names, never values',
    'argosmith secret show argocd/admin-password': 'print the password',
    'argosmith secret rotate argocd/tls': 'make a new certificate',
  });
  const add = (usage: string, description: string, examples: Record<string, string>): Command =>
    withExamples(withProjectOptions(secret.command(usage)).description(description), examples);

  add('list', 'list the remembered secrets, without their values', {
    'argosmith secret list --cluster prod': "one cluster's secrets",
  }).action(async (flags: ProjectOptions) => (await work()).list(flags));

  add('show <name>', 'print a secret', {
    'argosmith secret show argocd/tls --field certificate > ca.pem': 'save the certificate for clients to trust',
  })
    .option('--field <field>', 'print this field of a secret that has several')
    .action(async (name: string, flags: ProjectOptions & { field?: string }) => (await work()).show(name, flags));

  add('rotate <names...>', 'make secrets anew, and write the files that hold them', {
    'argosmith secret rotate argocd/admin-password': 'then apply, as it says',
  }).action(async (names: string[], flags: ProjectOptions) => (await work()).rotate(names, flags));

  add(
    'set <name>',
    'store a value from standard input, for SecretValue.stored(name) or in place of a generated password',
    { 'argosmith secret set git-token < token.txt': 'store a token' },
  )
    .option('--force', 'replace a value that is there already')
    .action(async (name: string, flags: ProjectOptions & { force?: boolean }) => (await work()).set(name, flags));

  add('adopt', 'hand the secrets of an app without clusters to the Cluster that its charts moved into', {
    'argosmith secret adopt --cluster prod': 'prod keeps its passwords and keys',
  }).action(async (flags: ProjectOptions) => (await work()).adopt(flags));
}
