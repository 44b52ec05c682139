import type { Command } from 'commander';
import { withExamples } from '../help';
import { withProjectOptions, type ProjectOptions } from '../project';

const reading = (): Promise<typeof import('./read')> => import('./read');
const replacing = (): Promise<typeof import('./replace')> => import('./replace');
const tidying = (): Promise<typeof import('./tidy')> => import('./tidy');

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
  }).action(async (flags: ProjectOptions) => (await reading()).list(flags));

  add('show <name>', 'print a secret', {
    'argosmith secret show argocd/tls --field certificate > ca.pem': 'save the certificate for clients to trust',
  })
    .option('--field <field>', 'print this field of a secret that has several')
    .option('--revision <revision>', 'print an earlier value')
    .action(async (name: string, flags: ProjectOptions & { field?: string }) => (await reading()).show(name, flags));

  add('rotate <names...>', 'make secrets anew, and write the files that hold them', {
    'argosmith secret rotate argocd/admin-password': 'then push or apply, as it says',
  }).action(async (names: string[], flags: ProjectOptions) => (await replacing()).rotate(names, flags));

  add(
    'set <name>',
    'store a value from standard input, for SecretValue.stored(name) or in place of a generated password',
    { 'argosmith secret set git-token < token.txt': 'store a token' },
  )
    .option('--force', 'replace a value that is there already')
    .action(async (name: string, flags: ProjectOptions & { force?: boolean }) => (await replacing()).set(name, flags));

  add('history <name>', 'list the values that a secret has had, without showing them', {
    'argosmith secret history db': 'revisions, newest first',
  }).action(async (name: string, flags: ProjectOptions) => (await reading()).history(name, flags));

  add('restore <name>', 'bring back an earlier value', {
    'argosmith secret restore db': 'undo the last rotation',
  })
    .option('--revision <revision>', 'the one to bring back (default: the one before the current)')
    .action(async (name: string, flags: ProjectOptions) => (await replacing()).restore(name, flags));

  add('move <old> <new>', 'let a value follow a rename in main.ts', {
    'argosmith secret move shop/db/password shop/db/PASSWORD': 'a key',
    'argosmith secret move shop/ store/': 'a namespace',
    'argosmith secret move test: staging:': 'a Cluster',
  }).action(async (from: string, to: string, flags: ProjectOptions) => (await tidying()).move(from, to, flags));

  add('retire <names...>', 'say that secrets left main.ts and were not renamed; their values are kept', {
    'argosmith secret retire shop/': 'all of a namespace',
  }).action(async (names: string[], flags: ProjectOptions) => (await tidying()).retire(names, flags));

  add('forget <name>', 'drop the earlier values of a secret or, if main.ts no longer uses it, all of them', {
    'argosmith secret forget db': 'git history still has what was committed',
  }).action(async (name: string, flags: ProjectOptions) => (await tidying()).forget(name, flags));

  add('adopt', 'hand the secrets of an app without clusters to the Cluster that its charts moved into', {
    'argosmith secret adopt --cluster prod': 'prod keeps its passwords and keys',
  }).action(async (flags: ProjectOptions) => (await tidying()).adopt(flags));
}
