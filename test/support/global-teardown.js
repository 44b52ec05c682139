const { existsSync, readFileSync, rmSync } = require('node:fs');
const { join } = require('node:path');

module.exports = () => {
  const root = process.env.ARGOSMITH_TEST_ROOT;
  const skips = join(root, 'skipped');
  if (existsSync(skips)) console.log(`\n${readFileSync(skips, 'utf8')}`);
  rmSync(root, { recursive: true, force: true });
};
