// Go templates, parsed just far enough to see what a chart reads and calls. It accepts anything: helm reports syntax
// errors.

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** `.` is the variable of that name. A constant is a number, a boolean or nil. */
export type Term = Span &
  (
    | { readonly kind: 'variable' | 'function' | 'text' | 'constant'; readonly name: string }
    | { readonly kind: 'group'; readonly pipeline: Pipeline }
  );

/** A term and the fields after it, as in `$.Values.a`. */
export interface Operand extends Span {
  readonly term: Term;
  readonly fields: readonly string[];
}

export type Command = readonly Operand[];

export interface Pipeline {
  /** The variables before `:=` or `=`. */
  readonly variables: readonly string[];
  readonly declares: boolean;
  readonly commands: readonly Command[];
}

export interface Block {
  readonly kind: 'if' | 'with' | 'range';
  readonly pipeline: Pipeline;
  readonly body: Node[];
  readonly otherwise: Node[];
}

export type Node =
  | Block
  /** Literal text that is more than space, comments and `---`. */
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'action'; readonly pipeline: Pipeline }
  | { readonly kind: 'template'; readonly name: string; readonly pipeline: Pipeline };

export interface Template {
  readonly body: readonly Node[];
  readonly defines: readonly { readonly name: string; readonly body: readonly Node[] }[];
  /** Every pipeline and every command, at any depth. */
  readonly pipelines: readonly Pipeline[];
  readonly commands: readonly Command[];
  /** False if it holds something that this parser does not know, so that its spans cannot be relied on. */
  readonly isUnderstood: boolean;
  /** The literal text outside `define`. */
  readonly texts: readonly Span[];
}

interface Token extends Span {
  readonly text: string;
}

interface Frame {
  nodes: Node[];
  readonly block?: Block;
  readonly isDefine?: boolean;
  /** An `else if`, which shares its `end` with the block before it. */
  readonly isChained?: boolean;
}

/** A chart's file has a character for each byte, and Go takes the letters of any script. */
const NAME = '[\\w\\x80-\\uffff]';
const TOKEN = new RegExp(
  String.raw`\s*(-?\}\}|/\*[^]*?\*/|"(?:\\.|[^"\\\n])*"|\x60[^\x60]*\x60|'(?:\\.|[^'\\\n])*'|:=|[-+]?\.?\d(?:[eEpP][-+]|[\w.])*|[.$]?${NAME}+|\S)`,
  'y',
);
/** What is left to the last alternative of TOKEN, and is no punctuation of Go's templates. */
const STRAY = /^[^\w\x80-\uffff.$()|,=]$/;
const SIGNIFICANT_TEXT = /^[ \t]*(?!---)[^\s#]/m;
const MAX_NESTING = 200;

export function parseTemplate(source: string): Template {
  const template = {
    body: [] as Node[],
    defines: [] as Template['defines'][number][],
    pipelines: [] as Pipeline[],
    isUnderstood: true,
    texts: [] as Span[],
  };
  const stack: Frame[] = [{ nodes: template.body }];
  let openDefines = 0;
  for (let at = 0; at < source.length;) {
    const open = source.indexOf('{{', at);
    const top = stack.at(-1) as Frame;
    const text = source.slice(at, open < 0 ? undefined : open);
    if (openDefines === 0) template.texts.push({ start: at, end: at + text.length });
    if (SIGNIFICANT_TEXT.test(text)) top.nodes.push({ kind: 'text', text });
    if (open < 0) break;
    const { tokens, end } = readAction(source, open);
    at = end;

    const pipelineFrom = (index: number): Pipeline => {
      const rest = tokens.slice(index).reverse();
      const pipeline = readPipeline(rest, template.pipelines, 0);
      if (rest.length > 0 || tokens.some((token) => STRAY.test(token.text))) template.isUnderstood = false;
      return pipeline;
    };
    const isElse = tokens[0]?.text === 'else';
    if (isElse && top.block) top.nodes = top.block.otherwise;
    const keyword = tokens[isElse ? 1 : 0]?.text;
    if (keyword === 'if' || keyword === 'with' || keyword === 'range') {
      const block: Block = { kind: keyword, pipeline: pipelineFrom(isElse ? 2 : 1), body: [], otherwise: [] };
      top.nodes.push(block);
      stack.push({ nodes: block.body, block, isChained: isElse });
    } else if (keyword === 'define' || keyword === 'block' || keyword === 'template') {
      const name = unquote(tokens[1]?.text ?? '""');
      if (keyword !== 'define') top.nodes.push({ kind: 'template', name, pipeline: pipelineFrom(2) });
      if (keyword === 'template') continue;
      const body: Node[] = [];
      template.defines.push({ name, body });
      stack.push({ nodes: body, isDefine: true });
      openDefines++;
    } else if (keyword === 'end') {
      while (stack.at(-1)?.isChained && stack.length > 1) stack.pop();
      if (stack.length > 1 && stack.pop()?.isDefine) openDefines--;
    } else if (keyword !== undefined) {
      top.nodes.push({ kind: 'action', pipeline: pipelineFrom(0) });
    }
  }
  const commands = template.pipelines.flatMap((pipeline) => pipeline.commands);
  return { ...template, commands, isUnderstood: template.isUnderstood && stack.length === 1 };
}

function readAction(source: string, open: number): { tokens: Token[]; end: number } {
  const tokens: Token[] = [];
  TOKEN.lastIndex = open + (/^-\s/.test(source.slice(open + 2, open + 4)) ? 3 : 2);
  for (let match = TOKEN.exec(source); match; match = TOKEN.exec(source)) {
    const [text, end] = [match[1], TOKEN.lastIndex];
    if (text === '}}' || text === '-}}') return { tokens, end };
    if (!text.startsWith('/*')) tokens.push({ text, start: end - text.length, end });
  }
  return { tokens, end: source.length };
}

/** Takes tokens from the end of `rest`, up to a closing parenthesis, which it leaves. */
function readPipeline(rest: Token[], all: Pipeline[], depth: number): Pipeline {
  const peek = (ahead = 0): string | undefined => rest.at(-1 - ahead)?.text;
  const operatorAt = peek()?.startsWith('$') ? (peek(1) === ',' ? 3 : 1) : undefined;
  const operator = operatorAt && peek(operatorAt);
  const assigned = operatorAt && (operator === ':=' || operator === '=') ? rest.splice(-1 - operatorAt).reverse() : [];

  const commands: Operand[][] = [[]];
  while (rest.length > 0 && peek() !== ')') {
    const token = rest.pop() as Token;
    if (token.text === '|') commands.push([]);
    else commands[commands.length - 1].push(readOperand(token, rest, all, depth));
  }
  const pipeline = {
    variables: assigned.map(({ text }) => text).filter((text) => text.startsWith('$')),
    declares: operator === ':=',
    commands: commands.filter(({ length }) => length > 0),
  };
  all.push(pipeline);
  return pipeline;
}

function readOperand({ text, start, end }: Token, rest: Token[], all: Pipeline[], depth: number): Operand {
  const fields = /^\.\D/.test(text) ? [text.slice(1)] : [];
  let term: Term;
  if (text === '(' && depth < MAX_NESTING) {
    const pipeline = readPipeline(rest, all, depth + 1);
    term = { kind: 'group', pipeline, start, end: rest.pop()?.end ?? end };
  } else if (/^["`]/.test(text)) term = { kind: 'text', name: unquote(text), start, end };
  else if (/^(\$|\.(?!\d))/.test(text))
    term = { kind: 'variable', name: text.startsWith('.') ? '.' : text, start, end };
  else
    term = { kind: /^(?!(?:true|false|nil)$)[A-Za-z_]/.test(text) ? 'function' : 'constant', name: text, start, end };

  let last = term.end;
  while (rest.at(-1)?.start === last && /^\../.test(rest[rest.length - 1].text)) {
    const field = rest.pop() as Token;
    fields.push(field.text.slice(1));
    last = field.end;
  }
  return { term, fields, start, end: last };
}

function unquote(literal: string): string {
  try {
    return literal.startsWith('"') ? (JSON.parse(literal) as string) : literal.slice(1, -1);
  } catch {
    return literal.slice(1, -1);
  }
}
