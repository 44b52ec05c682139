// Writes lib/types. Props become named interfaces in props.d.ts, so that neither an editor nor the type check of a
// synth has to work through valibot's generics.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { interfacesOf } from './props-types.mts';

const CONFIG = 'tsconfig.types.json';
const PROPS_ALIAS = /^export type (\w+) = v\.InferInput<typeof \w+>;$/gm;
/** The compiler starts each statement, with its comment, at the start of a line, and indents what is inside it. */
const STATEMENT = /(?:^\/\*\*[^]*?\*\/\n)?^[a-z].*\n(?:[ })\]>].*\n)*/gm;
const NAMED_IMPORT = /^(import|export)(?: type)? \{([^}]*)\} from '([^']+)';$/gm;

export function buildTypes(folder: string): void {
  mkdirSync(folder, { recursive: true });
  const compiler = createRequire(import.meta.url)
    .resolve('typescript/package.json')
    .replace(/package.json$/, 'bin/tsc');
  execFileSync(process.execPath, [compiler, '-p', CONFIG, '--outDir', folder], { stdio: 'inherit' });

  const texts = new Map(
    globSync('**/*.d.ts', { cwd: folder })
      .sort()
      .map((path) => [path, readFileSync(`${folder}/${path}`, 'utf8')]),
  );
  const types = [...texts].flatMap(([path, text]) =>
    Array.from(text.matchAll(PROPS_ALIAS), ([, name]) => ({ file: path.replace(/\.d\.ts$/, '.ts'), name })),
  );
  writeFileSync(`${folder}/props.d.ts`, interfacesOf(types, CONFIG));

  const origins = kitOrigins(texts);
  const names = new Set(types.map(({ name }) => name));
  for (const [path, text] of texts) {
    const isConstruct = /^export declare class /m.test(text);
    const redirected = withInterfaces(text, names, `./${posix.relative(posix.dirname(path), 'props')}`);
    const final = isConstruct ? withoutSchemas(redirected) : redirected;
    writeFileSync(`${folder}/${path}`, withDirectImports(final, path, origins));
  }
}

/** Takes the types of props from `propsModule`. */
function withInterfaces(text: string, names: ReadonlySet<string>, propsModule: string): string {
  const isProps = (item: string): boolean => names.has(item.replace(/^type /, ''));
  return text
    .replace(NAMED_IMPORT, (_line, verb: string, list: string, module: string) => {
      const items = itemsOf(list);
      return (
        lineOf(
          verb,
          items.filter((item) => !isProps(item)),
          module,
        ) + lineOf(verb, items.filter(isProps), propsModule)
      );
    })
    .replace(PROPS_ALIAS, `import { $1 } from '${propsModule}';\nexport { $1 };`);
}

/** A construct's file keeps its class and plain types. The schemas beside them are for our own use. */
function withoutSchemas(text: string): string {
  const statements = (text.match(STATEMENT) ?? []).filter(
    (statement) => !/\bv\.[A-Z]|from ['"]valibot|import\("valibot/.test(statement),
  );
  const code = statements.filter((statement) => !statement.startsWith('import ')).join('');
  const isUsed = (item: string): boolean => new RegExp(`\\b${item.split(' ').at(-1)}\\b`).test(code);
  return statements
    .join('')
    .replace(NAMED_IMPORT, (line, verb: string, list: string, module: string) =>
      verb === 'import' ? lineOf(verb, itemsOf(list).filter(isUsed), module) : line,
    );
}

/** The kit holds schemas, so a chart takes each type from the file that the kit has it from. */
function withDirectImports(text: string, path: string, origins: ReadonlyMap<string, string>): string {
  const moduleOf = (name: string): string => `./${posix.relative(posix.dirname(path), origins.get(name) ?? 'src/kit')}`;
  return text
    .replace(NAMED_IMPORT, (line, verb: string, list: string, module: string) =>
      module === 'argosmith/kit'
        ? itemsOf(list)
            .map((item) => lineOf(verb, [item], moduleOf(item.replace(/^type /, ''))))
            .join('')
        : line,
    )
    .replace(/import\("argosmith\/kit"\)\.(\w+)/g, (_match, name: string) => `import('${moduleOf(name)}').${name}`);
}

/** The module behind each name of the kit. */
function kitOrigins(texts: ReadonlyMap<string, string>): Map<string, string> {
  const origins = new Map<string, string>();
  for (const [, text] of [...texts].filter(([path]) => path.startsWith('src/kit/'))) {
    for (const [, list, specifier] of text.matchAll(/^export (?:type )?(?:\*|\{([^}]*)\}) from '(.+)';$/gm)) {
      const module = posix.join('src/kit', specifier);
      const declared = texts.get(`${module}.d.ts`)?.match(/(?<=^export (?:declare )?\w+ )\w+/gm) ?? [];
      for (const item of list ? itemsOf(list) : declared) origins.set(item.replace(/^type /, ''), module);
    }
  }
  return origins;
}

function itemsOf(list: string): string[] {
  return list
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

function lineOf(verb: string, items: readonly string[], module: string): string {
  return items.length > 0 ? `${verb} { ${items.join(', ')} } from '${module}';\n` : '';
}
