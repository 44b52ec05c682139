// Where argosmith itself is installed.

import { dirname, join } from 'node:path';

export const TASKS_BUNDLE = require.resolve('#tasks');
export const BUNDLE = join(dirname(TASKS_BUNDLE), 'index.js');
export const PACKAGE_DIR = dirname(dirname(TASKS_BUNDLE));
