export { isAddress } from '../base/address';
export {
  compareText,
  deepMerge,
  formatPath,
  getPath,
  isRecord,
  mapLeaves,
  withoutNulls,
  type Data,
  type FieldPath,
} from '../base/data';
export { InputError, withContext, type Finding, type Problem } from '../base/errors/finding';
export { closest } from '../base/errors/suggest';
export { readTextFile } from '../base/files';
export { sha256, shortHash } from '../base/hash';
export { remember } from '../base/remember';
export { parseSingleYaml } from '../base/yaml/read';
export { toYaml } from '../base/yaml/write';
