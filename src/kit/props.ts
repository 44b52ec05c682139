export * from '../constructs/props/chart';
export * from '../constructs/props/common';
export * from '../constructs/props/helm';
export * from '../constructs/props/parse';
export type * from '../constructs/props/typed-values';
