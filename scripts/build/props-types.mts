// Turns the type of each valibot definition of props into named interfaces, with the definition's comments.

import { posix, relative, sep } from 'node:path';
import { API, SymbolFlags, TypeFlags, TypeFormatFlags, type Checker, type Symbol, type Type } from 'typescript/sync';

/** A `type NAME = v.InferInput<...>` that a source file exports. */
export interface PropsType {
  readonly file: string;
  readonly name: string;
}

/** The text of one declaration file, which stands where the root of the sources does. */
export function interfacesOf(types: readonly PropsType[], configFile: string): string {
  const api = new API({ cwd: process.cwd() });
  try {
    const [{ checker }] = api.createSnapshot({ openProjects: [configFile] }).getProjects();
    const writer = new InterfaceWriter(checker);
    for (const { file, name } of types) {
      const alias = checker.getMemberInModuleExports(checker.getSymbolOfSourceFile(file) as Symbol, name) as Symbol;
      writer.declare(checker.getDeclaredTypeOfSymbol(alias), name);
    }
    return [...writer.declarations.values()].join('\n');
  } finally {
    api.close();
  }
}

class InterfaceWriter {
  readonly declarations = new Map<string, string>();

  constructor(private readonly checker: Checker) {}

  declare(type: Type, name: string): void {
    const stem = name.replace(/Props$/, '');
    const text = type.isUnionType()
      ? `type ${name} = ${this.textOf(type, stem)};`
      : `interface ${name} ${this.bodyOf(type, stem)}`;
    this.declarations.set(name, `export ${text}\n`);
  }

  /** `stem` is the start of the name of any interface that the type needs. */
  private textOf(type: Type, stem: string): string {
    const { checker } = this;
    const reference = referenceTo(type.getAliasSymbol()) ?? referenceTo(type.getSymbol());
    if (reference) return reference;
    if (type.isUnionType()) return this.unionOf(type.getTypes(), stem);
    if (type.isTypeReference() && checker.isArrayType(type)) {
      return `ReadonlyArray<${this.textOf(checker.getTypeArguments(type)[0], stem)}>`;
    }
    if (!type.isObjectType() && !type.isIntersectionType())
      return checker.typeToString(type, undefined, TypeFormatFlags.NoTruncation);

    const [index] = checker.getIndexInfosOfType(type);
    if (index) return `{ readonly [key: string]: ${this.textOf(index.valueType, stem)} }`;
    return this.nameOf(this.bodyOf(type, stem), stem);
  }

  private unionOf(members: readonly Type[], stem: string): string {
    const given = members.filter(({ flags }) => !(flags & TypeFlags.Undefined));
    const objects = given.filter((member) => member.isObjectType() && this.isAnonymous(member));
    const texts = given.map((member) =>
      this.textOf(member, objects.length > 1 ? stem + this.markOf(member, objects) : stem),
    );
    const isBoolean = texts.includes('true') && texts.includes('false');
    return [...new Set(texts.map((text) => (isBoolean && /^(true|false)$/.test(text) ? 'boolean' : text)))].join(' | ');
  }

  private isAnonymous(type: Type): boolean {
    return !referenceTo(type.getSymbol()) && !this.checker.isArrayType(type);
  }

  /** What tells one form from the others: a prop's one value, or a prop that no other has. */
  private markOf(member: Type, forms: readonly Type[]): string {
    if (!forms.includes(member)) return '';
    const own = this.checker.getPropertiesOfType(member);
    const literal = own.map((prop) => this.checker.getTypeOfSymbol(prop)).find((type) => type.isStringLiteralType());
    const others = forms.filter((form) => form !== member);
    const unique = own.find(({ name }) => others.every((form) => !this.checker.getPropertyOfType(form, name)));
    return pascalCase(literal?.value ?? unique?.name ?? '');
  }

  private bodyOf(type: Type, stem: string): string {
    const lines = this.checker.getPropertiesOfType(type).map((prop) => {
      const key = /^[a-z_]\w*$/i.test(prop.name) ? prop.name : JSON.stringify(prop.name);
      const text = this.textOf(this.checker.getTypeOfSymbol(prop), stem + pascalCase(prop.name));
      const isOptional = (prop.flags & SymbolFlags.Optional) !== 0;
      return `${this.commentOf(prop)}  readonly ${key}${isOptional ? `?: ${text || 'never'} | undefined` : `: ${text}`};\n`;
    });
    return `{\n${lines.join('')}}`;
  }

  private commentOf(prop: Symbol): string {
    const tags = this.checker.getJsDocTagsOfSymbol(prop).map(({ name, text }) => `@${name} ${text ?? ''}`);
    const lines = [this.checker.getDocumentationCommentOfSymbol(prop), ...tags]
      .filter(Boolean)
      .flatMap((text) => text.split('\n'));
    return lines.length > 0 ? `  /**\n${lines.map((line) => `   * ${line.trim()}\n`).join('')}   */\n` : '';
  }

  private nameOf(body: string, stem: string): string {
    const name = `${stem}Options`;
    if (this.declarations.has(name)) throw new Error(`two forms of one prop would both be named ${name}`);
    this.declarations.set(
      name,
      `export interface ${name} ${body}
`,
    );
    return name;
  }
}

/** How to name a type that has a declaration of its own, in our sources or in a package that users have. */
function referenceTo(symbol: Symbol | undefined): string | undefined {
  if (
    !symbol ||
    !(symbol.flags & (SymbolFlags.Class | SymbolFlags.Interface | SymbolFlags.TypeAlias | SymbolFlags.Enum))
  )
    return undefined;
  const file = symbol.declarations[0].resolve()?.getSourceFile().fileName ?? '';
  const library = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1];
  if (library && !['cdk8s', 'constructs'].includes(library)) return undefined;
  const module = library ?? `./${relative('.', file).replaceAll(sep, posix.sep).replace(/\.ts$/, '')}`;
  return `import('${module}').${symbol.name}`;
}

function pascalCase(text: string): string {
  return text.replace(/(?:^|[^a-z\d]+)(.?)/gi, (_match, letter: string) => letter.toUpperCase());
}
