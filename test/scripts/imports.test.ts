import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtInValues } from '../../charts/argocd/built-in/values';
import { builtInValuesModule } from '../../scripts/imports/built-in-values';
import { REPO, readTree, tempFolder } from '../support/files';
import { describeWith, mustRun } from '../support/programs';

function importsFrom(folder) {
  const output = tempFolder();
  mustRun(process.execPath, ['--import', 'tsx', join(REPO, 'scripts/imports.mts'), folder, output], { cwd: REPO });
  return readTree(output);
}

test("what the script writes holds none of upstream's prose", () => {
  const description = 'Prose from upstream.';
  const openAPIV3Schema = { type: 'object', description, properties: { description: { type: 'string', description } } };
  const crds = ['Application', 'ApplicationSet', 'AppProject'].map((kind) => ({
    kind: 'CustomResourceDefinition',
    metadata: { name: kind },
    spec: {
      group: 'argoproj.io',
      names: { kind },
      versions: [{ name: 'v1', served: true, schema: { openAPIV3Schema } }],
    },
  }));
  const made = importsFrom(tempFolder({ 'crds.yaml': crds.map((crd) => JSON.stringify(crd)).join('\n---\n') }));
  expect(made['argoproj.io.ts']).toContain('readonly description?: string;');
  expect(JSON.stringify(made)).not.toContain('Prose');
});

test("the type of the built-in install's values is current; if not: npx tsx scripts/built-in-values.mts", () => {
  const committed = readFileSync(join(REPO, 'charts/argocd/built-in/values.generated.ts'), 'utf8');
  expect(builtInValuesModule(builtInValues)).toBe(committed);
});

describeWith(['ARGOSMITH_CRDS'], 'imports/', () => {
  test('is what the script makes of the upstream CRDs', () => {
    const [made, committed] = [importsFrom(process.env.ARGOSMITH_CRDS), readTree(join(REPO, 'imports'))];
    expect(Object.keys(made)).toContain('argoproj.io.ts');
    expect(Object.keys(made).filter((path) => made[path] !== committed[path])).toEqual([]);
  });
});
