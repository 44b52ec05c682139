const { execFileSync } = require('node:child_process');
const { mkdtempSync, realpathSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

module.exports = ({ rootDir }) => {
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.mts'], { cwd: rootDir, stdio: 'inherit' });
  // These would lead helm past a test's own home folder, to the developer's settings.
  for (const name of Object.keys(process.env)) if (name.startsWith('HELM_')) delete process.env[name];
  process.env.ARGOSMITH_TEST_ROOT = realpathSync(mkdtempSync(join(tmpdir(), 'argosmith-test-')));
};
