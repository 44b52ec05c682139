// Rewrites the type of the built-in install's values. Run it after a change to their definition:
//   npx tsx scripts/built-in-values.mts

import { writeFileSync } from 'node:fs';
import { builtInValues } from '../charts/argocd/built-in/values';
import { builtInValuesModule } from './imports/built-in-values';

const file = new URL('../charts/argocd/built-in/values.generated.ts', import.meta.url);
writeFileSync(file, builtInValuesModule(builtInValues));
