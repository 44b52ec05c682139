import { plural, shellWord } from '../../../base/terminal';
import { visible } from '../../init/source';
import type { Conversion } from './convert';
import type { Terraform } from './terraform-json';

export function outcomeLines({ converted, skipped }: Conversion, secretCount: number): string[] {
  const left = [...skipped].map(([address, reason]) => visible(`  ${address}${reason && `: ${reason}`}`));
  return [
    `converted ${plural(converted.size, 'resource')}; ${plural(secretCount, 'value')} went into the secret state`,
    ...(left.length > 0 ? ['not converted, and still managed by Terraform:', ...left] : []),
  ];
}

/** Terraform forgets a resource before its block goes, since a removed block would have the next apply destroy it. */
export function nextStepLines(
  { converted, releases }: Conversion,
  { program }: Terraform,
  outdir: string,
  hasRepo: boolean,
): string[] {
  const addresses = [...converted].map((address) => `       ${shellWord(address)}`).join(' \\\n');
  const deadValues =
    releases.length > 0
      ? [
          '     If it names a Helm value that has no effect, Terraform ignored that too: remove it, or list it in allowUnusedValues.',
        ]
      : [];
  return [
    'next:',
    '  1. Read main.ts, and write the output:',
    '     npx argosmith synth',
    ...deadValues,
    '  2. See what would change in the cluster:',
    '     npx argosmith diff --live',
    '  3. Take over:',
    `     ${hasRepo ? 'git add -A && git commit && git push && ' : ''}kubectl apply -f ${outdir}`,
    '  4. Have Terraform forget these resources. This destroys nothing:',
    `     ${program} state rm \\\n${addresses}`,
    `  5. Only then delete their blocks from the .tf files, and see that \`${program} plan\` wants to change nothing.`,
    ...(releases.length > 0
      ? ['     Never run `helm uninstall` on these releases: it would delete their objects.']
      : []),
  ];
}
