// npm run bench [-- CASE...]: times the installed package beside its peers. docs/benchmarks.md gives the method.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { generateX25519Identity, identityToRecipient } from 'age-encryption';
import { RUNS, atLeast, atMost, execute, median, record, sideBySide, write } from './measure.mts';
import { argoMain, chartsMain, clustersMain, helmfile, stockMain, terraformState, valuesFor } from './workloads.mts';

if (!process.env.ARGOSMITH_CHARTS) {
  console.error(
    'set ARGOSMITH_CHARTS to a folder that holds argo-cd-10.1.1; helm, helmfile and GNU time must be on PATH',
  );
  process.exit(2);
}
const chart = join(process.env.ARGOSMITH_CHARTS, 'argo-cd-10.1.1');
const repo = fileURLToPath(new URL('..', import.meta.url));
const work = mkdtempSync(join(tmpdir(), 'argosmith-bench-'));
const bin = (name) => join(work, 'node_modules/.bin', name);
const SYNTH = [bin('argosmith'), 'synth'];
const CDK8S = [bin('cdk8s'), 'synth', '--no-check-upgrade'];
const FEW = Math.min(RUNS, 5);

const project = (name, files) => write(join(work, name), files);
const remove = (cwd, path) => rmSync(join(cwd, path), { recursive: true, force: true });

/** argosmith on a main.ts that may differ in each round. */
function ours(name, mainOf, { command = SYNTH, emptyCache = false, emptyOutput = false } = {}) {
  const cwd = project(name, {
    'cdk8s.yaml': `app: node ../node_modules/argosmith/bin/argosmith.js synth\noutput: .argosmith/cdk8s-output\n`,
  });
  const before = (round) => {
    write(cwd, { 'main.ts': mainOf(round) });
    if (emptyCache) remove(cwd, '.argosmith/cache');
    if (emptyOutput) remove(cwd, 'dist');
  };
  return { cwd, command, before };
}

/** `cdk8s init` sets a project up to run under ts-node. */
function stock(name, main, app = 'npx ts-node main.ts') {
  const tsconfig = { compilerOptions: { strict: true, target: 'ES2022', module: 'CommonJS' } };
  return {
    command: CDK8S,
    cwd: project(name, { 'main.ts': main, 'tsconfig.json': JSON.stringify(tsconfig), 'cdk8s.yaml': `app: ${app}\n` }),
  };
}

function helmfileOf(count) {
  return {
    command: ['helmfile', 'template', '--skip-deps', '--include-crds'],
    cwd: project(`helmfile-${count}`, { 'helmfile.yaml': helmfile(chart, count) }),
  };
}

const CASES = {
  async synth() {
    process.env.SOPS_AGE_KEY = await generateX25519Identity();
    const recipient = await identityToRecipient(process.env.SOPS_AGE_KEY);
    const encrypted = (main) => main.replace('GitOpsApp({', `$& ageRecipients: ['${recipient}'],`);
    const builtIn = (edit) => argoMain(chart, { edit }).replace(/chart: \{.*?\}, /, '');
    const times = sideBySide({
      'argosmith, edit beside the values': ours('edit', (edit) => argoMain(chart, { edit })),
      'argosmith, edit to the values': ours('values', (round) => argoMain(chart, { replicas: round + 1 })),
      'argosmith, empty cache': ours('cold', () => argoMain(chart), { emptyCache: true }),
      'argosmith, edit, encrypted state': ours('encrypted', (edit) => encrypted(argoMain(chart, { edit }))),
      'argosmith, edit, built-in install': ours('built-in', builtIn),
      'argosmith, edit, both, as after init': ours('init', (edit) => encrypted(builtIn(edit))),
      helmfile: helmfileOf(1),
      'helm template': {
        command: ['helm', 'template', 'argocd', chart, '-f', 'values.json'],
        cwd: project('helm', { 'values.json': JSON.stringify(valuesFor('argocd.example.com')) }),
      },
      'stock cdk8s': stock('stock', stockMain(chart)),
    });
    const [edit, values, cold] = Object.values(times).map(({ ms }) => ms);
    const [peer, cdk8s] = [times.helmfile.ms, times['stock cdk8s'].ms];
    atLeast('edit, times faster than helmfile', peer / edit, 2);
    atLeast('edit, times faster than stock cdk8s', cdk8s / edit, 20);
    atLeast('values edit, times faster than helmfile', peer / values, 1);
    atLeast('empty cache, times faster than stock cdk8s', cdk8s / cold, 5);
  },

  cdk8s() {
    const empty = stock('empty', '', 'node main.js');
    write(empty.cwd, {
      'main.js':
        "const { App, Chart } = require('cdk8s'); const app = new App(); new Chart(app, 'empty'); app.synth();",
    });
    const [through, floor] = Object.values(
      sideBySide({
        'cdk8s synth, after an edit': ours('through', (edit) => argoMain(chart, { edit }), { command: CDK8S }),
        'cdk8s synth, empty JavaScript app': empty,
      }),
    );
    atMost("times the empty app's time", through.ms / floor.ms, 1.4);
  },

  async watch() {
    const cwd = project('watch', { 'main.ts': argoMain(chart) });
    const watcher = spawn(SYNTH[0], ['synth', '--watch'], { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
    const written = async () => {
      while (!/objects/.test((await once(watcher.stdout, 'data'))[0]));
    };
    await written();
    const samples = [];
    for (let edit = 1; edit <= RUNS; edit++) {
      await sleep(500);
      const start = performance.now();
      write(cwd, { 'main.ts': argoMain(chart, { edit }) });
      await written();
      samples.push(performance.now() - start);
    }
    watcher.kill();
    const watch = record('argosmith --watch, save to dist/ written', median(samples));
    atLeast('times faster than helmfile', sideBySide({ helmfile: helmfileOf(1) }).helmfile.ms / watch.ms, 5);
  },

  clusters() {
    const main = (round) => `${clustersMain(chart, 20)} // ${round}`;
    const subjects = {
      '20 clusters, empty cache': ours('cold-20', main, { emptyCache: true }),
      '20 clusters, warm': ours('warm-20', main),
      'helmfile, 20 releases': helmfileOf(20),
    };
    const [cold, warm, peer] = Object.values(sideBySide(subjects, FEW));
    atLeast('empty cache, times faster than helmfile', peer.ms / cold.ms, 2);
    atLeast('warm, times faster than helmfile', peer.ms / warm.ms, 10);
  },

  charts() {
    const edited = (name, count, options) => ours(name, (edit) => chartsMain(count, { edit, ...options }));
    const subjects = {
      '1,000 charts, after an edit': edited('1k', 1000),
      '1,000 charts, empty cache and dist/': ours('1k-first', () => chartsMain(1000), {
        emptyCache: true,
        emptyOutput: true,
      }),
      'stock cdk8s, 1,000 charts': stock('stock-1k', chartsMain(1000, { stock: true })),
      '10,000 charts, after an edit': edited('10k', 10_000),
      '100 chained charts': edited('chain-100', 100, { chained: true }),
      '1,000 chained charts': edited('chain-1k', 1000, { chained: true }),
    };
    const [thousand, first, peer, tenThousand, shortChain, longChain] = Object.values(sideBySide(subjects, FEW));
    atLeast('after an edit, times faster than stock cdk8s', peer.ms / thousand.ms, 3);
    atLeast('first run, times faster than stock cdk8s', peer.ms / first.ms, 3);
    atMost('ten times the charts, times the time', tenThousand.ms / thousand.ms, 12);
    atMost('ten times the charts, GB', tenThousand.megabytes / 1024, 1);
    atMost('ten times the chain, times the time', longChain.ms / shortChain.ms, 12);
  },

  commands() {
    const [small, large] = [100, 1000].map((count) => {
      const synth = ours(`commands-${count}`, () => chartsMain(count), { emptyCache: true });
      const run = (...args) => ({ cwd: synth.cwd, command: [SYNTH[0], ...args] });
      const state = join(project(`state-${count}`, { 'state.json': terraformState(count) }), 'state.json');
      const target = join(work, `import-${count}`);
      const emptyTarget = () => (remove(target, '.'), write(target, { 'package.json': '{}' }));
      const subjects = {
        synth,
        lint: run('lint', 'dist'),
        check: run('check'),
        diff: {
          ...run('diff'),
          allowed: [1],
          before: () => write(synth.cwd, { 'main.ts': chartsMain(count, { edit: 1 }) }),
        },
        graph: run('graph'),
        import: { ...run('import', 'terraform', state, '--no-install'), cwd: target, before: emptyTarget },
      };
      return Object.values(
        sideBySide(
          Object.fromEntries(
            Object.entries(subjects).map(([name, subject]) => [`${name}, ${count * 10} objects`, subject]),
          ),
          FEW,
        ),
      );
    });
    ['lint', 'check', 'diff', 'graph', 'import'].forEach((name, index) => {
      atMost(`${name}, ten times the objects, times the time`, large[index + 1].ms / small[index + 1].ms, 12);
      atMost(
        `${name}, times an empty-cache synth`,
        Math.max(...[small, large].map((times) => times[index + 1].ms / times[0].ms)),
        2,
      );
    });
  },
};

try {
  console.log(
    `${cpus().length} x ${cpus()[0].model}, Node ${process.version}, helm ${execute(['helm', 'version', '--short'], work).trim()}`,
  );
  const archive = execute(['npm', 'pack', '--silent', '--pack-destination', work], repo).trim().split('\n').at(-1);
  const { devDependencies } = JSON.parse(readFileSync(join(repo, 'package.json'), 'utf8'));
  const peers = ['cdk8s', 'cdk8s-cli', 'constructs', 'typescript', '@types/node'].map(
    (name) => `${name}@${devDependencies[name]}`,
  );
  execute(['npm', 'install', '--silent', `./${archive}`, 'ts-node', ...peers], write(work, { 'package.json': '{}' }));
  // With it, every Node process first parses all the certificates, whatever it goes on to do.
  delete process.env.NODE_EXTRA_CA_CERTS;
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CASES)) {
    console.log(`\n${name}`);
    await CASES[name]();
  }
} finally {
  rmSync(work, { recursive: true, force: true });
}
