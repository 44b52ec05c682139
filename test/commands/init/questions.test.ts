import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { gatherAnswers } from '../../../src/commands/init/questions';

const REMOTE = 'https://git.example.com/me/lab.git';

async function dialogue(flags, typed) {
  const output = new PassThrough();
  const answers = await gatherAnswers(flags, REMOTE, { input: Readable.from([typed]), output });
  return { answers, shown: await text(output.end()) };
}

test('empty answers take the defaults, and the git remote is offered', async () => {
  const { answers, shown } = await dialogue({}, '\n\n\n\n\n\n');
  expect(answers).toEqual({
    hostname: 'argocd.localhost',
    repo: REMOTE,
    ingress: 'traefik',
    chart: 'built-in',
    kubernetesVersion: '1.34.0',
    sealedSecrets: 'install',
  });
  expect(shown).toContain(`[${REMOTE}]`);
});

test('a flag is not asked for, a bad answer is asked for again, and a gateway needs its class', async () => {
  const { answers, shown } = await dialogue(
    { repo: 'none' },
    'https://cd.example.com\r\n cd.example.com \r\ngateway\r\n\r\ncilium\r\n3.4.4\r\n10.1.1\r\n35\r\n1.35\r\n',
  );
  expect(answers).toEqual({
    hostname: 'cd.example.com',
    repo: 'none',
    ingress: 'gateway',
    gatewayClass: 'cilium',
    chart: '10.1.1',
    kubernetesVersion: '1.35',
  });
  expect(shown).toMatch(/without scheme[^]*not Argo CD's own version/);
  expect(shown).not.toContain('Git URL');
});

test('the end of input cancels', async () => {
  await expect(dialogue({}, 'cd.example.com\n')).rejects.toThrow('cancelled');
});
