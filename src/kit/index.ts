// `argosmith/kit`: what it takes to write a chart. The charts of this package import nothing else from src/.
export * from './constructs';
export * from './data';
export * from './objects';
export * from './props';
export * from './secrets';
export * from './sources';
export * from './versions';
