// Where in its YAML document each action of a template stands, as far as the literal text shows.

/** A key, or `-` for an item of a list. A key that the template computes is `*`. */
export interface Step {
  readonly key: string;
  readonly indent: number;
  /** Nothing follows it on its line, so what it holds comes below. */
  readonly isOpen: boolean;
  readonly parent?: Step;
}

/** A YAML document or a `define`. */
export interface Section {
  kind?: string;
  hasContainers?: boolean;
  /** Its outermost keys. */
  readonly keys: Set<string>;
}

export interface Spot {
  readonly section: Section;
  /** The innermost step at the end of the action's line. */
  readonly step?: Step;
  /** The action stands on the line of `step`, and is all of its value. */
  readonly isValue: boolean;
  /** The indent of the action's output, if it starts a line of its own. */
  readonly indent?: number;
}

const ACTION = /\{\{[^]*?\}\}/g;
/** Actions that print nothing. */
const SILENT = /^\{\{-?\s*(\/\*|(if|else|end|with|range|define)\b|\$\w+\s*:?=)/;
const KEY = /^(?:"([^"]*)"|'([^']*)'|([^\s#"'][^\s]*?)):(?: |$)/;
/** In the masked text, these stand for the characters of an action that prints and of one that does not. */
const [PRINTS, IS_SILENT] = ['\uE000', '\uE001'];

/** Gives the spot of the action that holds an offset of `source`. */
export function outlineOf(source: string): (offset: number) => Spot | undefined {
  const actions = [...source.matchAll(ACTION)].map(({ 0: text, index }) => ({ text, start: index }));
  const masked = source.replace(ACTION, (text) => (SILENT.test(text) ? IS_SILENT : PRINTS).repeat(text.length));
  const spots: Spot[] = [];
  let section: Section = { keys: new Set() };
  let step: Step | undefined;
  let lineEnd = -1;
  for (const line of masked.split('\n')) {
    lineEnd += line.length + 1;
    const first = spots.length;
    let last = first;
    while (last < actions.length && actions[last].start < lineEnd) last++;
    const own = actions.slice(first, last);
    const text = line.replaceAll(IS_SILENT, '').trimEnd();
    if (text.startsWith('---') || own.some((action) => /^\{\{-?\s*define\b/.test(action.text)))
      [section, step] = [{ keys: new Set() }, undefined];

    const read = readLine(text, step);
    const isStructure = read.step !== step;
    step = read.step;
    if (step && !step.parent) section.keys.add(step.key);
    section.hasContainers ||= step?.key === 'containers';
    if (isStructure && !step?.parent && step?.key === 'kind') section.kind = read.value;
    const isAlone = new RegExp(`^${PRINTS}+$`).test(read.value);
    for (const action of own) {
      const [, newLine, width] = /\b(n?)indent\s+(\d+)/.exec(action.text) ?? [];
      const indent = (newLine ? 0 : text.search(/\S/)) + Number(width ?? 0);
      spots.push({
        section,
        step,
        isValue: isAlone && isStructure,
        indent: isAlone && !isStructure ? indent : undefined,
      });
    }
  }
  return (offset) => spots[actions.findLastIndex(({ start }) => start <= offset)];
}

/** The steps after a line, and the text that follows its dashes and key. */
function readLine(line: string, before: Step | undefined): { step: Step | undefined; value: string } {
  let [step, value] = [before, line.trimStart()];
  for (;;) {
    const indent = line.length - value.length;
    const match = /^-(?: |$)/.exec(value) ?? KEY.exec(value);
    if (!match) return { step, value };
    const isItem = /^- ?$/.test(match[0]);
    const name = isItem ? '-' : (match[1] ?? match[2] ?? match[3]);
    // A list may stand at the indent of its key.
    while (step && (step.indent > indent || (step.indent === indent && !(isItem && step.key !== '-' && step.isOpen))))
      step = step.parent;
    value = value.slice(match[0].length).trimStart();
    step = { key: name.includes(PRINTS) ? '*' : name, indent, isOpen: /^(#|$)/.test(value), parent: step };
    if (!isItem) return { step, value };
  }
}
