// `argosmith/jest`: lets jest load TypeScript.
const { transformSync } = require('esbuild');

module.exports = {
  process: (source, sourcefile) =>
    transformSync(source, {
      sourcefile,
      loader: 'ts',
      format: 'cjs',
      target: 'node20',
      sourcemap: 'both',
      supported: { 'dynamic-import': false },
    }),
};
