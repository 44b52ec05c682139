import { deepMerge, getPath, type Data } from 'argosmith/kit';

/** `given` merged over `own`, except that lists which both have at one of the dotted `keys` are joined. */
export function mergeJoining(own: Data, given: Data | undefined, keys: readonly string[]): Data {
  const lists = keys.map((key) => {
    const path = key.split('.');
    const both = [getPath(own, path), getPath(given, path)];
    return both.every(Array.isArray)
      ? (path.reduceRight<unknown>((value, step) => ({ [step]: value }), [...new Set(both.flat())]) as Data)
      : undefined;
  });
  return deepMerge(own, given, ...lists);
}
