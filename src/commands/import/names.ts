/** Hands out names that differ from one another. */
export class Names {
  private readonly taken: Set<string>;
  private readonly lastNumbers = new Map<string, number>();

  constructor(
    taken: Iterable<string> = [],
    private readonly separator = '-',
  ) {
    this.taken = new Set(taken);
  }

  /** `wanted`, or else that with the first number that is free. */
  claim(wanted: string, isFree: (name: string) => boolean = () => true): string {
    let [name, number] = [wanted, this.lastNumbers.get(wanted) ?? 1];
    while (this.taken.has(name) || !isFree(name)) name = `${wanted}${this.separator}${++number}`;
    this.lastNumbers.set(wanted, number);
    this.taken.add(name);
    return name;
  }
}

export function camelCase(name: string): string {
  return name.replace(/[^A-Za-z\d]+(.?)/g, (_match, next: string) => next.toUpperCase());
}
