module.exports = {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  // The CEL library comes only as an ES module.
  transform: { '\\.ts$|/cel-js/': '<rootDir>/bin/jest-transform.js' },
  transformIgnorePatterns: ['/node_modules/(?!@marcbachmann/cel-js/)'],
  globals: { BUILD_ID: 'test' },
  moduleNameMapper: {
    '^argosmith$': '<rootDir>/src/index.ts',
    '^argosmith/imports/(.*)$': '<rootDir>/imports/$1.ts',
    '^argosmith/kit$': '<rootDir>/src/kit/index.ts',
  },
  globalSetup: '<rootDir>/test/support/global-setup.js',
  globalTeardown: '<rootDir>/test/support/global-teardown.js',
  testTimeout: 120_000,
};
