const QUANTITY = /^([-+]?)(\d*(?:\.\d*)?)(?:([KMGTPE])i|([numkMGTPE])|[eE]([-+]?\d+))?$/;

/** NaN for anything that is not a quantity. As in Kubernetes, a bare suffix is zero. */
export function parseQuantity(value: unknown): number {
  if (typeof value === 'number' || typeof value === 'bigint') return Number(value);
  const match = typeof value === 'string' && value.trim() ? QUANTITY.exec(value.trim()) : null;
  if (!match) return NaN;
  const [, sign, digits, binary, decimal, exponent] = match;
  const power = decimal ? 3 * ('num kMGTPE'.indexOf(decimal) - 3) : (exponent ?? 0);
  return Number(`${sign}0${digits}e${power}`) * (binary ? 1024 ** ('KMGTPE'.indexOf(binary) + 1) : 1);
}
