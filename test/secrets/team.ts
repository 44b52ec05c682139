// A clone of a project whose Secrets are described by small files, so that git can merge what people do to them.
//
//   spec/ID.name    the Secret's name
//   spec/ID.text    its plain configuration
//   spec/ID.epoch   new whenever someone asks for a new password

import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GitOpsApp, SecretValue } from 'argosmith';
import { change, stateOf } from '../../src/commands/secret/names';
import { moveSecrets } from '../../src/commands/secret/tidy';
import { programOf } from '../../src/constructs/collect';
import { headsOf } from '../../src/secrets/state/history';
import { synthesize } from '../../src/synth/synthesize';
import { REPO_PROPS, chartOf, decoded, secret } from '../support/app';
import { writeFiles } from '../support/files';
import { run } from '../support/programs';
import { objectsIn } from '../support/project';
import { keyOf } from './support';

const GIT = [
  '-c',
  'user.name=Test',
  '-c',
  'user.email=test@example.com',
  '-c',
  'gc.auto=0',
  '-c',
  'maintenance.auto=0',
];

export class Clone {
  constructor(
    readonly dir: string,
    /** Undefined for someone without a key. */
    readonly person: string | undefined,
  ) {}

  git(...args) {
    return run('git', [...GIT, ...args], { cwd: this.dir });
  }

  get ids() {
    const files = existsSync(join(this.dir, 'spec')) ? readdirSync(join(this.dir, 'spec')) : [];
    return files.filter((file) => file.endsWith('.name')).map((file) => file.split('.')[0]);
  }

  read(id, aspect) {
    return readFileSync(join(this.dir, `spec/${id}.${aspect}`), 'utf8');
  }

  write(id, aspects) {
    for (const [aspect, text] of Object.entries(aspects)) writeFiles(this.dir, { [`spec/${id}.${aspect}`]: text });
  }

  nameInState(id) {
    return `shop/${this.read(id, 'name')}/password`;
  }

  /** Also takes on this person's key. */
  app() {
    process.env.SOPS_AGE_KEY = this.person ? keyOf(this.person).identity : '';
    const ageRecipients = ['alice', 'bob'].map((person) => keyOf(person).recipient);
    const app = new GitOpsApp({ ...REPO_PROPS, rootDir: this.dir, ageRecipients });
    const content = (id) => ({ password: SecretValue.generated(), text: this.read(id, 'text') });
    chartOf(
      app,
      'shop',
      this.ids.map((id) => secret(this.read(id, 'name'), content(id))),
    );
    return app;
  }

  synth(options = {}) {
    synthesize(programOf(this.app()), options);
  }

  move(from, to) {
    const app = this.app();
    change(app, {}, (state, more) => moveSecrets(app, state, [from, to], {}, more));
  }

  /** Settles two branches' values of a name in favour of this one. */
  pick(name, value) {
    change(this.app(), {}, (state) => {
      const { kind, inputs } = headsOf(state.historyOf(name)).find((head) => state.read(name, head).value === value);
      state.add(name, { kind, inputs, cause: 'restored', fields: { value } });
    });
  }

  /** Every value that `secret history` can bring back here. */
  remembered() {
    const state = stateOf(this.app(), {});
    return [...state.names, ...state.copies.names()].flatMap((name) =>
      [...state.historyOf(name), ...state.copies.of(name)].map((version) => state.read(name, version).value),
    );
  }

  /** The content of the Secret that `kubectl apply -f dist` would read, if any. */
  applied(name) {
    const file = join(this.dir, `dist/30-secret_shop_${name}.secret.yml`);
    const [object] = existsSync(file) ? objectsIn({ [file]: readFileSync(file, 'utf8') }) : [];
    return object && decoded(object);
  }

  /** Takes our side of each conflict in spec/, and leaves the rest as git wrote it. */
  resolve() {
    const conflicts = this.git('diff', '--name-only', '--diff-filter=U', '--', 'spec').stdout.split('\n');
    for (const file of conflicts.filter(Boolean).map((path) => join(this.dir, path)))
      writeFileSync(file, /^<{7} .*\n(.*)/m.exec(readFileSync(file, 'utf8'))?.[1] ?? readFileSync(file));
  }
}
