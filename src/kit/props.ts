export * from '../constructs/props/chart';
export * from '../constructs/props/common';
export * from '../constructs/props/helm';
export * from '../constructs/props/parse';
export type { ValuesOf, WithTypedValues } from '../constructs/props/typed-values';
