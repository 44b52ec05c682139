const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const DAYS = 'sun mon tue wed thu fri sat'.split(' ');
/** Least and greatest value of each field, and the names that count up from the least. */
const FIELDS: readonly (readonly [number, number, string[]?])[] = [
  [0, 59],
  [0, 23],
  [1, 31],
  [1, 12, MONTHS],
  [0, 6, DAYS],
];
const DESCRIPTOR =
  /^@(?:yearly|annually|monthly|weekly|daily|midnight|hourly|every [-+]?(?:0|(?:(?:\d+(?:\.\d*)?|\.\d+)(?:ns|us|µs|ms|s|m|h))+))$/;

/** Whether the cron parser of Kubernetes takes it. */
export function isSchedule(text: string): boolean {
  if (text.startsWith('@')) return DESCRIPTOR.test(text);
  const fields = text.trim().split(/\s+/);
  return (
    fields.length === FIELDS.length &&
    fields.every((field, index) => field.split(',').every((term) => term === '' || isTerm(term, FIELDS[index])))
  );
}

function isTerm(term: string, [least, most, names = []]: (typeof FIELDS)[number]): boolean {
  const [, any, from, to = from, step = '1'] =
    /^(?:([*?])(?:-[^/]*)?|\+?(\w+)(?:-\+?(\w+))?)(?:\/\+?(\d+))?$/.exec(term.toLowerCase()) ?? [];
  const valueOf = (word = ''): number =>
    /^\d+$/.test(word) ? Number(word) : names.includes(word) ? least + names.indexOf(word) : NaN;
  return (
    Number(step) > 0 &&
    (any !== undefined || (least <= valueOf(from) && valueOf(from) <= valueOf(to) && valueOf(to) <= most))
  );
}

export function isTimeZone(name: string): boolean {
  try {
    const known = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone;
    // Intl ignores case and takes offsets; the zone files do neither.
    return /^[A-Z]/.test(name) && (known === name || known.toLowerCase() !== name.toLowerCase());
  } catch {
    return false;
  }
}
