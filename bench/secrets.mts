// npm run build && npx tsx bench/secrets.mts: the CPU time of a synth with 100 and with 1,000 generated secrets.

import { mkdirSync, mkdtempSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { generateX25519Identity, identityToRecipient } from 'age-encryption';
import { remove, sideBySide, write, type Subject } from './measure.mts';

const REPO = fileURLToPath(new URL('..', import.meta.url));
const RUNS = 3;

process.env.SOPS_AGE_KEY = await generateX25519Identity();
const recipient = await identityToRecipient(process.env.SOPS_AGE_KEY);
const folder = mkdtempSync(join(tmpdir(), 'argosmith-bench-'));

function synthOf(count: number, isSealed: boolean, isFirst: boolean): Subject {
  const cwd = write(mkdtempSync(join(folder, 'project-')), {
    'main.ts': `import { ApiObject, Chart } from 'cdk8s';
import { ArgoCd, GitOpsApp, SecretValue } from 'argosmith';
const app = new GitOpsApp({ repo: { url: 'https://git.example.com/a.git' }, ageRecipients: ['${recipient}'] });
new ArgoCd(app, 'argocd', { sealedSecrets: ${isSealed} });
const shop = new Chart(app, 'shop', { namespace: 'shop' });
for (let index = 0; index < ${count}; index++) {
  const [metadata, stringData] = [{ name: 's' + index }, { password: String(SecretValue.generated()) }];
  new ApiObject(shop, 's' + index, { apiVersion: 'v1', kind: 'Secret', metadata, stringData });
}
app.synth();
`,
  });
  const forget = (): void => ['dist', 'argosmith.secrets', '.argosmith/secrets'].forEach((path) => remove(cwd, path));
  return {
    cwd,
    command: [process.execPath, join(REPO, 'bin/argosmith.js'), 'synth'],
    before: isFirst ? forget : undefined,
  };
}

try {
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(REPO, join(folder, 'node_modules/argosmith'));
  for (const name of ['cdk8s', 'constructs'])
    symlinkSync(join(REPO, 'node_modules', name), join(folder, 'node_modules', name));
  console.log('| Delivery | Synth | 100 secrets | 1,000 secrets | Ratio |\n|---|---|---|---|---|');
  for (const isSealed of [false, true]) {
    for (const isFirst of [true, false]) {
      const subjects = { few: synthOf(100, isSealed, isFirst), many: synthOf(1000, isSealed, isFirst) };
      const { few, many } = sideBySide(subjects, RUNS);
      const times = [few, many].map(({ cpuMs }) => `${Math.round(cpuMs)} ms`);
      const cells = [isSealed ? 'Sealed' : 'Local', isFirst ? 'first' : 'warm', ...times];
      console.log(`| ${cells.join(' | ')} | ${(many.cpuMs / few.cpuMs).toFixed(1)} |`);
    }
  }
} finally {
  remove(folder);
}
