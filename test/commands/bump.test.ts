// ARGOSMITH_BUMP is a chart repository on disk, with an older and a newer version of each of these charts.

import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { compare } from 'semver';
import { describe as nameOf, isCrd } from '../../src/model/object';
import { startRepositories } from '../sources/helm/repository';
import { REPO_PROPS } from '../support/app';
import { testWith } from '../support/programs';
import { createProject, mainTs } from '../support/project';

const VALUES = {
  'cert-manager': '{ crds: { enabled: true } }',
  'cloudnative-pg': '{}',
  longhorn: '{}',
  'kube-prometheus-stack': '{ grafana: { adminPassword: SecretValue.generated() } }',
};

testWith(
  ['helm', 'git', 'ARGOSMITH_BUMP'],
  'the comment on four real charts has every deletion, image and restart',
  async () => {
    const folder = process.env.ARGOSMITH_BUMP;
    const server = await startRepositories();
    const project = createProject();
    const objects = () =>
      new Map(
        project
          .objects()
          .filter((object) => !isCrd(object))
          .map((object) => [nameOf(object), object]),
      );
    let before, after, comment;
    try {
      for (const file of readdirSync(folder)) server.serve(file, readFileSync(join(folder, file)));
      const releases = Object.entries(VALUES).map(([name, values]) => {
        const [version] = readdirSync(folder)
          .flatMap((file) => (file.startsWith(name) ? file.slice(name.length + 1, -4) : []))
          .sort(compare);
        const chart = JSON.stringify({ repo: `http://${server.host}`, name, version });
        return `new HelmRelease(app, '${name}', { namespace: '${name}', chart: ${chart}, values: ${values} });`;
      });
      project.write({ 'main.ts': mainTs(releases.join('\n'), JSON.stringify(REPO_PROPS)) });
      project.git('init');
      project.synth();
      project.git('add', '-A');
      project.git('commit', '-m', 'Start');
      before = objects();
      expect(project.cli(['update', '--latest']).status).toBe(0);
      project.synth();
      after = objects();
      comment = project.cli(['diff', '--markdown']).stdout;
    } finally {
      await server.stop();
    }

    const section = (title) => comment.split(`**${title}**`)[1].split('```')[1];
    const podsOf = (object) => JSON.stringify(object?.spec.template);
    const imagesOf = (all) => new Set(JSON.stringify([...all.values()]).match(/[\w.-]+(\/[\w.-]+)+:v?\d[\w.-]*/g));
    const oldImages = imagesOf(before);
    const expected = {
      Deleted: [...before.keys()].filter((name) => !after.has(name)),
      Restarts: [...after].flatMap(([name, object]) =>
        /^(Deployment|DaemonSet|StatefulSet)$/.test(object.kind) &&
        before.has(name) &&
        podsOf(object) !== podsOf(before.get(name))
          ? name
          : [],
      ),
      Images: [...imagesOf(after)].flatMap((image) =>
        oldImages.has(image) ? [] : new RegExp(image.replace(':', ': .*')),
      ),
    };
    expect(comment.length).toBeLessThan(65_536);
    for (const [title, lines] of Object.entries(expected)) {
      expect(lines).not.toEqual([]);
      for (const line of lines) expect(section(title)).toMatch(line);
    }
  },
  300_000,
);
