import { parseSingleYaml } from 'argosmith/kit';
import { describeWith, upstreamChart } from '../../support/programs';
import { install } from './support';

const podOf = (props) => install(props).find('Deployment', 'argocd-repo-server').spec.template.spec;
const sidecarOf = (props) => podOf(props).containers.find(({ name }) => name === 'sops');

test('the plugin claims no Application that does not name it', () => {
  const { data } = install({ sops: true }).find('ConfigMap', 'argocd-cmp-cm');
  expect(Object.keys(parseSingleYaml(data['sops.yaml'], 'sops.yaml').value.spec)).toEqual(['generate']);
});

test("the sidecar takes a mirror's image, and is pulled and scheduled with Argo CD", () => {
  const placement = {
    imagePullSecrets: [{ name: 'mirror' }],
    tolerations: [{ key: 'infra', operator: 'Exists' }],
    nodeSelector: { pool: 'infra' },
  };
  const values = { global: { ...placement, image: { imagePullPolicy: 'Always' } } };
  const { find } = install({ sops: { image: 'example.com/sops:v3' }, values }, undefined, {
    existing: [{ kind: 'Secret', name: 'mirror' }],
  });
  expect(find('Deployment', 'argocd-repo-server').spec.template.spec).toMatchObject({
    ...placement,
    containers: [{}, { image: 'example.com/sops:v3', imagePullPolicy: 'Always', securityContext: { runAsUser: 999 } }],
  });
});

describeWith(['helm', 'ARGOSMITH_CHARTS'], 'under the chart', () => {
  test.each([
    [{ openshift: { enabled: true } }, undefined],
    [{ global: { securityContext: { runAsUser: 2000 } } }, 2000],
    [{ repoServer: { containerSecurityContext: { runAsUser: 3000 } } }, 3000],
  ])("the sidecar has the repo server's user, given %j", (values, user) => {
    const chart = { path: upstreamChart('argo-cd-10.1.1') };
    expect(sidecarOf({ chart, sops: true, values }).securityContext.runAsUser).toBe(user);
  });
});
