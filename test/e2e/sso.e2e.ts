import { join } from 'node:path';
import { hashSync } from 'bcryptjs';
import { tempFolder } from '../support/files';
import { chartSource, deployment } from '../support/objects';
import { startProcess } from '../support/processes';
import { describeWith, upstreamChart } from '../support/programs';
import { ARGOCD_URL, browserFor } from './support/browser';
import { imageOf } from './support/images';
import { ADMIN_PASSWORD, WORLD_PROGRAMS, startWorld } from './support/world';

const ISSUER = 'http://id.example.com:15556';
/** By client. */
const SECRETS = { plain: 'issued-by-the-provider', dollar: 'issued-by$the-provider' };
const PASSWORD = 'a password for every test account';
const GROUPS = { operator: ['CN=Ops,DC=example'], developer: ['developers'], visitor: ['visitors'] };

/** The company's provider: a Dex outside the cluster, with an account for each group. */
function startProvider() {
  const hash = hashSync(PASSWORD, 10);
  const config = {
    issuer: ISSUER,
    storage: { type: 'memory' },
    web: { http: '127.0.0.1:15556' },
    oauth2: { skipApprovalScreen: true },
    enablePasswordDB: true,
    staticClients: Object.entries(SECRETS).map(([id, secret]) => ({
      id,
      name: 'Argo CD',
      secret,
      redirectURIs: [`${ARGOCD_URL}/auth/callback`, `${ARGOCD_URL}/api/dex/callback`],
    })),
    staticPasswords: Object.entries(GROUPS).map(([name, groups]) => ({
      email: `${name}@example.com`,
      username: name,
      userID: name,
      hash,
      groups,
    })),
  };
  const file = join(tempFolder({ 'dex.json': JSON.stringify(config) }), 'dex.json');
  return startProcess(process.env.ARGOSMITH_DEX, ['serve', file]);
}

describeWith([...WORLD_PROGRAMS, 'ARGOSMITH_DEX'], 'single sign-on', () => {
  let world;
  let provider;
  const client = `issuer: '${ISSUER}', clientID: 'dollar', clientSecret: SecretValue.fromEnv('dollar')`;
  const rbac = {
    groups: { [GROUPS.operator[0]]: 'role:admin', developers: 'role:developer' },
    policies: ['p, role:developer, applications, get, gitops/web, allow'],
  };
  const push = (props) =>
    world.push(`new ArgoCd(app, 'argocd', {
      hostname: 'argocd.example.com', ${world.access}, rbac: ${JSON.stringify(rbac)},
      adminPassword: SecretValue.fromEnv('ADMIN_PASSWORD'), ${props} });
      ${chartSource('web', [deployment('web')])}`);

  function signIn(name) {
    const browser = browserFor(world);
    const form = browser.open(`${ARGOCD_URL}/auth/login`);
    expect(form.url).toContain(ISSUER);
    const fields = [`login=${name}@example.com`, `password=${PASSWORD}`];
    const landed = browser.open(form.url, ...fields.flatMap((field) => ['--data-urlencode', field]));
    expect(landed).toEqual({ url: `${ARGOCD_URL}/`, status: 200, body: expect.any(String) });
    expect(browser.api('v1/session/userinfo')).toMatchObject({ loggedIn: true, groups: GROUPS[name] });
    return browser;
  }

  function rightsOf(name) {
    const { api } = signIn(name);
    return {
      sees: (api('v1/applications').items ?? []).map(({ metadata }) => metadata.name).toSorted(),
      sync: api('v1/applications/web/sync', { dryRun: true }).status,
      repositories: (api('v1/repositories').items ?? []).length,
    };
  }

  const eachGetsTheirRole = () =>
    world.until(() => {
      expect(rightsOf('developer')).toEqual({ sees: ['web'], sync: 403, repositories: 0 });
      expect(rightsOf('visitor')).toEqual({ sees: [], sync: 403, repositories: 0 });
      expect(rightsOf('operator')).toEqual({ sees: ['root', 'web'], sync: 200, repositories: 1 });
    });
  const adminLogin = () => browserFor(world).api('v1/session', { username: 'admin', password: ADMIN_PASSWORD });

  beforeAll(async () => {
    world = await startWorld({ hosts: ['id.example.com'], images: { dex: imageOf('dex', process.env.ARGOSMITH_DEX) } });
    Object.assign(world.project.env, SECRETS);
    provider = startProvider();
  });
  afterAll(() => Promise.all([provider?.stop(), world?.stop()]));

  test("a person who signs in through OIDC gets their group's role and no more", async () => {
    push(`sso: { oidc: { name: 'Company', ${client} } }`);
    world.apply();
    await world.synced(['root', 'web']);
    await eachGetsTheirRole();
    expect(world.project.git('log', '-p')).not.toContain(SECRETS.dollar);
  });

  test('a push turns the admin account off', async () => {
    expect(adminLogin().status).toBe(200);
    push(`sso: { oidc: { name: 'Company', ${client} } }, adminEnabled: false`);
    await world.until(() =>
      expect(adminLogin()).toMatchObject({ status: 401, message: expect.stringContaining('disabled') }),
    );
    await eachGetsTheirRole();
  });

  describeWith(['helm', 'ARGOSMITH_CHARTS'], "through a connector of the chart's Dex", () => {
    async function moveTo(clientID, clientSecret, values = '{}') {
      const config = `{ issuer: '${ISSUER}', clientID: '${clientID}', clientSecret: ${clientSecret},
        insecureEnableGroups: true, scopes: ['profile', 'email', 'groups'] }`;
      push(`chart: { path: ${JSON.stringify(upstreamChart('argo-cd-10.1.1'))} }, version: 'v3.5.13', values: ${values},
        sso: { dex: { connectors: [{ type: 'oidc', id: '${clientID}', name: 'Company', config: ${config} }] } }`);
      world.apply();
      await world.until(() => {
        const { open, api } = signIn('operator');
        expect(api('v1/session/userinfo').iss).toBe(`${ARGOCD_URL}/api/dex`);
        expect(open(`${ARGOCD_URL}/auth/login`, '--include').body).toContain(`client_id=${clientID}&`);
      }, 120);
    }

    test('the same holds', async () => {
      await moveTo('plain', "SecretValue.fromEnv('plain')");
      await eachGetsTheirRole();
    });

    test('a secret with a $ works as a variable, as the error for one says', () =>
      moveTo(
        'dollar',
        "'$COMPANY'",
        `{ configs: { secret: { extra: { company: SecretValue.fromEnv('dollar') } } },
           dex: { env: [{ name: 'COMPANY', valueFrom: { secretKeyRef: { name: 'argocd-secret', key: 'company' } } }] } }`,
      ));
  });
});
