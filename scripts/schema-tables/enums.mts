// Finds the fields of kubernetes/api whose Go type is marked as an enum.

import { dirname } from 'node:path';

export interface GoSource {
  /** Such as `core/v1/types.go`. */
  readonly file: string;
  readonly text: string;
}

export interface EnumField {
  /** Such as `core.v1.Container`. */
  readonly type: string;
  /** Its name in JSON. */
  readonly field: string;
  readonly values: readonly string[];
}

const ENUM_TYPE = /^\/\/ \+(?:.*k8s:)?enum\n(?:\/\/.*\n)*\n?(?:\/\/.*\n)*type (\w+) string/gm;
/** `Name Type = "value"`, `Name = Type("value")` or `Name = Type(v1.OtherName)` */
const CONSTANT = /^(?:\t|const )(\w+) +(?:= )?(\w+)(?: += |\()(?:"(.*?)"|\w+\.(\w+))/gm;
const IMPORT = /^\t(?:(\w+) )?"k8s\.io\/api\/(\w+)\/(\w+)"/gm;
const STRUCT = /^type (\w+) struct \{\n([^]*?)^\}/gm;
const FIELD = /^\t\w+ +(?:\*|\[\]|map\[[\w.]+\])?(?:(\w+)\.)?(\w+) +`.*?json:"(\w+)/gm;
const INLINED = /^\t(\w+) +`json:",inline"/gm;

export function enumFieldsIn(sources: readonly GoSource[]): EnumField[] {
  const enums = new Map<string, Set<string>>();
  for (const source of sources)
    for (const [, name] of source.text.matchAll(ENUM_TYPE)) enums.set(`${packageOf(source)}.${name}`, new Set());
  const constants = sources.flatMap((source) =>
    [...source.text.matchAll(CONSTANT)].map(([, name, type, value, sameAs]) => ({ source, name, type, value, sameAs })),
  );
  for (const { source, type, value, sameAs } of constants)
    enums.get(`${packageOf(source)}.${type}`)?.add(value ?? constants.find(({ name }) => name === sameAs)?.value);

  return sources.flatMap((source) => {
    const imports = new Map(
      [...source.text.matchAll(IMPORT)].map(([, alias, group, version]) => [alias ?? version, `${group}.${version}`]),
    );
    const structs = new Map([...source.text.matchAll(STRUCT)].map(([, name, body]) => [name, body]));
    return [...structs].flatMap(([struct, body]) => {
      const wholeBody = body.replace(INLINED, (_line, name: string) => structs.get(name) ?? '');
      return [...wholeBody.matchAll(FIELD)].flatMap(([, alias, name, field]) => {
        const values = enums.get(`${alias ? imports.get(alias) : packageOf(source)}.${name}`);
        return values?.size ? { type: `${packageOf(source)}.${struct}`, field, values: [...values].sort() } : [];
      });
    });
  });
}

function packageOf({ file }: GoSource): string {
  return dirname(file).replace('/', '.');
}
