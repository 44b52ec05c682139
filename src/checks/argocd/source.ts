import { existsSync } from 'node:fs';
import { join, posix, relative, resolve } from 'node:path';
import { gitStatusOf, repositoryTopOf } from '../../base/git';
import { show, type Field } from '../field';
import type { Inventory } from '../inventory';
import type { Report, Rule } from '../rule';
import { applicationSpecs, isTemplated, oncePerUrl, sourcesOf } from './applications';
import { normalizeGitUrl } from './matching';

/** The checkout of the repository that Argo CD follows. */
interface Checkout {
  holds(source: Field): boolean;
  /** Why Argo CD will not find a file or folder, given from the top. */
  absenceOf(path: string): string | undefined;
}

/** Sources that Argo CD cannot fetch. */
export const argocdSource: Rule = {
  name: 'argocd-source',
  check(inventory, report) {
    const specs = applicationSpecs(inventory);
    const sources = specs.flatMap(sourcesOf);
    for (const source of sources) checkOci(source, report);
    for (const url of oncePerUrl(sources.filter((source) => source.get('chart').isBlank))) {
      if (/^https?:\/\/(?:[^/@]*@)?(?:www\.)?gitlab\.com\//i.test(url.text) && !url.text.endsWith('.git'))
        report(
          url,
          `is ${show(url)}, which GitLab redirects, and Argo CD follows no redirect`,
          'end the URL with .git',
        );
    }
    const checkout = checkoutOf(inventory);
    if (checkout) for (const spec of specs) checkPaths(sourcesOf(spec), checkout, report);
  },
};

/** An `oci://` URL names the artifact itself. */
function checkOci(source: Field, report: Report): void {
  const [url, chart] = [source.get('repoURL'), source.get('chart')];
  const address = /^oci:\/\/(.*?)\/*$/.exec(url.text)?.[1];
  if (!address || chart.isBlank || isTemplated(url) || isTemplated(chart) || address.endsWith(`/${chart.text}`)) return;
  report(
    url,
    `starts with oci://, so Argo CD ignores chart and asks the registry for ${address} itself`,
    `write repoURL: ${address}, without oci://`,
  );
}

function checkPaths(sources: readonly Field[], checkout: Checkout, report: Report): void {
  const check = (field: Field, path: string, fix: string): void => {
    const cause = /\{\{|[*?[$]|:\/\//.test(path) ? undefined : checkout.absenceOf(path);
    if (cause) report(field, `is ${show(field)}, which ${cause}`, fix);
  };
  for (const source of sources) {
    const folder = checkout.holds(source) ? source.get('path').text : '';
    if (folder) check(source.get('path'), folder, 'correct it, from the top of the repository, or add the folder');
    if (source.get('helm.ignoreMissingValueFiles').value === true || (folder && checkout.absenceOf(folder))) continue;
    for (const file of source.select('helm.valueFiles[]')) {
      const [, ref, rest] = /^\$([^/]+)\/(.*)/.exec(file.text) ?? [];
      const fix = 'correct it, or add the file';
      if (sources.some((other) => ref && other.get('ref').text === ref && checkout.holds(other)))
        check(file, rest, fix);
      else if (folder && !/^\$|:\/\//.test(file.text))
        check(file, file.text.startsWith('/') ? file.text : posix.join(folder, file.text), fix);
    }
  }
}

/** Undefined unless the output goes where `repo.path` says in a git repository, which shows that it is that one. */
function checkoutOf({ input: { app } }: Inventory): Checkout | undefined {
  const repo = app?.model.settings.repo;
  if (!app || !repo) return undefined;
  const { workspace, outdir } = app.program;
  const output = resolve(workspace.rootDir, outdir);
  const top = repositoryTopOf(output);
  if (!top || resolve(top, repo.path) !== resolve(output, app.model.settings.name ?? '')) return undefined;
  return {
    holds: (source) =>
      normalizeGitUrl(source.get('repoURL').text) === normalizeGitUrl(repo.url) &&
      isSameBranch(source.get('targetRevision').text || 'HEAD', repo.revision),
    absenceOf(path) {
      const file = join(top, path);
      // The output folder is not written yet.
      if (!relative(output, file).startsWith('..') || !relative(file, output).startsWith('..')) return undefined;
      if (!existsSync(file)) return 'is not in this repository';
      return gitStatusOf(workspace, file) === 'ignored' ? 'git leaves out of this repository' : undefined;
    },
  };
}

function isSameBranch(one: string, other: string): boolean {
  return one === other || /^HEAD (?:main|master)$/.test([one, other].sort().join(' '));
}
