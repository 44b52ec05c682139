import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Runs `cdk8s import` on `crds`. Returns the name and source of each file that it wrote, one per API group. */
export function cdk8sImport(crds) {
  const cli = fileURLToPath(new URL('../../node_modules/cdk8s-cli/bin/cdk8s', import.meta.url));
  const cwd = mkdtempSync(join(tmpdir(), 'argosmith-imports-'));
  try {
    writeFileSync(join(cwd, 'crds.yaml'), crds.map((crd) => JSON.stringify(crd)).join('\n---\n'));
    const args = ['import', 'crds.yaml', '--language=typescript', '--output=out', '--no-save', '--no-check-upgrade'];
    execFileSync(process.execPath, [cli, ...args], { cwd, stdio: 'pipe' });
    return readdirSync(join(cwd, 'out')).map((name) => [name, readFileSync(join(cwd, 'out', name), 'utf8')]);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
