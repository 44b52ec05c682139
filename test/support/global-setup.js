const { execFileSync } = require('node:child_process');
const { mkdtempSync, realpathSync } = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

module.exports = ({ rootDir }) => {
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.mts'], { cwd: rootDir, stdio: 'inherit' });
  process.env.ARGOSMITH_TEST_ROOT = realpathSync(mkdtempSync(join(tmpdir(), 'argosmith-test-')));
};
