// No live value is replaced unless someone asks.

import { failure, program, projectOf } from './support';

const db = ({ name = 'db', key = 'password', scope = 'app', namespace = 'shop', props = '' } = {}) =>
  `secret('${name}', { ${key}: SecretValue.generated(${props}) }, ${scope}, '${namespace}');`;
const argocd = (props = '') =>
  `new ArgoCd(app, 'argocd', { hostname: 'cd.example.com', adminPassword: SecretValue.generated(), ${props} });`;

function synthesized(body) {
  const project = projectOf(program(body));
  project.synth();
  return project;
}

/** Runs the first command that a refusal names. */
function follow(project, { stderr }, pattern = /argosmith secret ((?:move|adopt|rotate) [^;\n]+)/) {
  expect(project.secret(pattern.exec(stderr)[1]).status).toBe(0);
  project.synth();
}

test.each([
  ['key', {}, { key: 'PASSWORD' }],
  ['Secret', {}, { name: 'database' }],
  ['namespace', {}, { namespace: 'store' }],
  ['name', { props: "{ name: 'one' }" }, { props: "{ name: 'two' }" }],
  ['Cluster', { scope: "new Cluster(app, 'test')" }, { scope: "new Cluster(app, 'staging')" }],
  ['move into a Cluster', {}, { scope: "new Cluster(app, 'prod')" }],
  ['move out of a Cluster', { scope: "new Cluster(app, 'prod')" }, {}],
])('a new %s stops the synth, and the command that it names keeps the value', (_what, before, after) => {
  const project = synthesized(db(before));
  const { password } = project.local('db');
  project.write(program(db(after)));
  const refusal = project.cli(['synth']);
  expect(refusal).toMatchObject(failure(1, 'fell out of use'));
  follow(project, refusal);
  expect(project.local(after.name ?? 'db')).toEqual({ [after.key ?? 'password']: password });
});

test('a rename in two steps stops too, until the old value is retired, which keeps it', () => {
  const project = synthesized(db());
  const { password } = project.local('db');
  project.write(program(''));
  project.synth();
  project.write(program(db({ name: 'cache' })));
  follow(project, project.cli(['synth']), /argosmith secret (retire .+)/);
  expect(project.local('cache').password).not.toBe(password);
  project.write(program(db() + db({ name: 'cache' })));
  project.synth();
  expect(project.local('db')).toEqual({ password });
});

test('a certificate that fell out of use is not taken for the sealing key', () => {
  const project = synthesized("new ArgoCd(app, 'argocd', { hostname: 'cd.example.com' });");
  project.write(program("new ArgoCd(app, 'argocd', { sealedSecrets: true });"));
  expect(project.cli(['synth']).status).toBe(0);
  project.write(program("new ArgoCd(app, 'argocd', { sealedSecrets: true, namespace: 'cd' });"));
  expect(project.cli(['synth'])).toMatchObject(failure(1, 'move argocd/sealed-secrets-key cd/sealed-secrets-key'));
});

test('a whole namespace moves at once', () => {
  const both = (namespace) => db({ namespace }) + db({ name: 'cache', namespace });
  const project = synthesized(both('shop'));
  const before = ['db', 'cache'].map(project.local);
  project.write(program(both('store')));
  expect(project.secret('move shop/ store/').stdout).toContain('moved 2 secrets');
  project.synth();
  expect(['db', 'cache'].map(project.local)).toEqual(before);
});

test('another length takes a rotation', () => {
  const project = synthesized(db());
  project.write(program(db({ props: '{ length: 40 }' })));
  const refusal = project.cli(['synth']);
  expect(refusal).toMatchObject(failure(1, 'keeps its value until it is rotated'));
  follow(project, refusal);
  expect(project.local('db').password).toHaveLength(40);
});

test('two values cannot become one by accident', () => {
  const project = synthesized(db() + db({ name: 'cache' }));
  project.write(
    program("const password = SecretValue.generated(); secret('db', { password }); secret('cache', { password });"),
  );
  expect(project.cli(['synth'])).toMatchObject(failure(1, 'have different values, and now share one SecretValue'));
});

test('a certificate follows an edit and its undo, but what a rotation replaced does not come back', () => {
  const project = synthesized(argocd());
  const after = (props) => {
    project.write(program(argocd(props)));
    project.synth();
    return project.local('argocd-server-tls');
  };
  const [first, edit] = [project.local('argocd-server-tls'), "tls: { altNames: ['b.example.com'] }"];
  expect(after(edit)).not.toEqual(first);
  expect(after('')).toEqual(first);
  after(edit);
  project.secret('rotate tls');
  expect(after('')).not.toEqual(first);
});

test('rotate changes one value, history lists both, restore brings one back and forget drops it', () => {
  const project = synthesized(db() + db({ name: 'cache' }));
  const before = ['db', 'cache'].map(project.local);
  expect(project.secret('list').stdout).toMatch(/^shop\/cache\/password +generated value\nshop\/db\/password +gen/);
  expect(project.secret('show shop/db/pasword')).toMatchObject(failure(2, 'did you mean shop/db/password?'));
  expect(project.secret('rotate db/password').stdout).toContain('kubectl apply -f dist');
  expect(['db', 'cache'].map(project.local)).toEqual([expect.not.objectContaining(before[0]), before[1]]);
  expect(project.secret('history db/password').stdout).toMatch(/^2-\w+ +\S+ +rotated +current\n1-\w+ +\S+ +made\n$/);
  expect(project.secret('show db/password --revision 1').stdout).toBe(`${before[0].password}\n`);

  project.secret('restore db/password');
  expect(project.secret('forget db/password').stdout).toContain('the earlier values of');
  project.synth();
  expect(['db', 'cache'].map(project.local)).toEqual(before);
  expect(project.secret('history db/password').stdout).toMatch(/^3-\w+ +\S+ +restored +current\n$/);
  expect(project.secret('restore db/password')).toMatchObject(failure(2, 'has no earlier value'));

  project.write(program(db()));
  project.secret('forget cache/password');
  expect(project.secret('show cache/password')).toMatchObject(failure(2, 'no secret is named'));
});

test('set takes the end of a name, also before the first synth', () => {
  const project = projectOf(program(argocd()));
  const { compareSync } = require('bcryptjs');
  for (const [input, flags] of [
    ['first-passw0rd', ''],
    ['second-passw0rd', ' --force'],
  ]) {
    expect(project.secret(`set admin-password${flags}`, { input }).stdout).toContain('stored argocd/admin-password');
    project.synth();
    expect(compareSync(input, project.local('argocd-secret')['admin.password'])).toBe(true);
  }
  expect(project.secret('set tls --force', { input: 'x' })).toMatchObject(failure(2, 'is not a password'));
});

test('a stored value is neither replaced by accident nor rotated, and one that nothing reads is pointed out', () => {
  const project = projectOf(program("secret('api', { token: SecretValue.stored('token') });"));
  expect(project.cli(['synth']).stderr).toContain('argosmith secret set token');
  expect(project.secret('set token', { input: 'first\n' })).toMatchObject({ status: 0, stderr: '' });
  expect(project.secret('set token', { input: 'second\n' }).stderr).toContain('--force');
  expect(project.secret('rotate token').stderr).toContain('nothing was rotated');
  expect(project.secret('set tokn', { input: 'x' }).stderr).toMatch(
    /nothing in main.ts reads tokn\s+did you mean token/,
  );
  project.synth();
  expect(project.local('api')).toEqual({ token: 'first' });
});
