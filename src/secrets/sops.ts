import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { RunError } from '../base/errors/finding';
import { ensurePrivateFolder, errorCode } from '../base/files';
import type { Workspace } from '../base/workspace';
import { parseSingleYaml } from '../base/yaml/read';
import { toYaml } from '../base/yaml/write';
import type { KubeObject } from '../model/object';

/**
 * The encrypted content of a Secret and what sops needs to open it, as JSON. Its MAC leaves the metadata free to
 * change.
 */
export function encryptContent({ data, stringData }: KubeObject, recipient: string, workspace: Workspace): string {
  return JSON.stringify(parseSingleYaml(runSops(toYaml({ data, stringData }), recipient, workspace), 'sops')?.value);
}

export function withEncryptedContent(secret: KubeObject, encrypted: string): KubeObject {
  return { ...secret, data: undefined, stringData: undefined, ...(JSON.parse(encrypted) as object) };
}

function runSops(plain: string, recipient: string, workspace: Workspace): string {
  const folder = mkdtempSync(join(ensurePrivateFolder(workspace.privateDir), 'sops-'));
  try {
    // Neither a .sops.yaml nor a SOPS_* variable may add a person's key or change what is encrypted.
    const config = {
      creation_rules: [{ age: recipient, encrypted_regex: '^(data|stringData)$', mac_only_encrypted: true }],
      stores: { yaml: { indent: 2 } },
    };
    writeFileSync(join(folder, 'config.yaml'), toYaml(config));
    const env = Object.fromEntries(Object.entries(process.env).filter(([key]) => !key.startsWith('SOPS_')));
    const args = ['--config', 'config.yaml', 'encrypt', '--filename-override', 'secret.yaml'];
    const result = spawnSync('sops', args, { cwd: folder, env, input: plain, encoding: 'utf8', maxBuffer: Infinity });
    if (errorCode(result.error) === 'ENOENT')
      throw new RunError({
        message: 'sops is not installed, and a Secret needs encrypting',
        fix: 'install sops 3.10 or later',
      });
    if (result.status !== 0)
      throw new RunError({
        message: `sops failed: ${result.stderr.trim().split('\n')[0]}`,
        fix: 'check that it is version 3.10 or later',
      });
    return result.stdout;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
