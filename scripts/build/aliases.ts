/**
 * proper-lockfile's two helpers change the whole process. graceful-fs patches `fs`, and signal-exit's listeners would
 * make synchronous work deaf to Ctrl-C. A lock that a killed run leaves behind is taken over anyway.
 */
export const ALIASES = { 'graceful-fs': 'node:fs', 'signal-exit': './scripts/build/no-exit-hook.cjs' };
