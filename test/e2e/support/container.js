// Runs a container's command as a process, in a root folder that holds the pod's volumes and this machine's programs.
const { spawn } = require('node:child_process');
const {
  closeSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} = require('node:fs');
const { dirname, join, relative } = require('node:path');

const ARGOCD_NAMES = [
  'argocd',
  'argocd-server',
  'argocd-repo-server',
  'argocd-application-controller',
  'argocd-cmp-server',
];
const SYSTEM_FOLDERS = ['usr', 'bin', 'sbin', 'lib', 'lib64', 'dev', 'proc'];

/** What stands in for an image: its programs, entry point and variables. Undefined for an image that we cannot run. */
function imageOf(name, programs) {
  if (/\/argocd:/.test(name)) {
    const env = { HOME: '/home/argocd', USER: 'argocd', ARGOCD_GPG_ENABLED: 'false' };
    return { env, entrypoint: [], tools: Object.fromEntries(ARGOCD_NAMES.map((tool) => [tool, programs.argocd])) };
  }
  const tool = { redis: 'redis-server', kubectl: 'kubectl', sops: 'sops' }[/\/(\w+):[^/]*$/.exec(name)?.[1]];
  return tool && { env: {}, entrypoint: [tool], tools: { [tool]: programs[tool] } };
}

/** `volumes` gives the folder of each volume by name. */
function startContainer(container, image, env, volumes, folder) {
  const root = mkdtempSync(join(folder, 'root-'));
  const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;
  const script = [`mount --bind ${quote(root)} ${quote(root)}`];
  const mount = (source, path) => {
    const target = quote(join(root, path));
    script.push(
      lstatSync(source).isDirectory() ? `mkdir -p ${target}` : `mkdir -p "$(dirname ${target})"; touch ${target}`,
      `mount --rbind ${quote(source)} ${target}`,
    );
  };

  for (const name of SYSTEM_FOLDERS.filter((entry) => existsSync(`/${entry}`))) {
    if (lstatSync(`/${name}`).isSymbolicLink()) symlinkSync(readlinkSync(`/${name}`), join(root, name));
    else mount(`/${name}`, name);
  }
  for (const path of ['hosts', 'passwd', 'alternatives'].map((name) => `/etc/${name}`).filter(existsSync))
    cpSync(path, join(root, path), { recursive: true, verbatimSymlinks: true });
  writeFileSync(join(root, 'etc/nsswitch.conf'), 'hosts: files\n');
  for (const path of ['tmp', 'home/argocd']) mkdirSync(join(root, path), { recursive: true });

  const bin = mkdtempSync(join(folder, 'bin-'));
  // A program may load libraries from beside its own folder.
  const program = realpathSync(Object.values(image.tools)[0]);
  const prefix = dirname(dirname(program));
  mount(prefix, 'image');
  for (const tool of Object.keys(image.tools)) symlinkSync(join('/image', relative(prefix, program)), join(bin, tool));
  mount(bin, 'usr/local/bin');

  for (const { name, mountPath, subPath = '' } of (container.volumeMounts ?? []).toSorted(
    (a, b) => a.mountPath.length - b.mountPath.length,
  )) {
    if ([...SYSTEM_FOLDERS, 'image'].includes(mountPath.split('/')[1]))
      throw new Error(`${mountPath} is in a folder that is shared with this machine`);
    mount(join(volumes.get(name), subPath), mountPath);
  }
  if (container.securityContext?.readOnlyRootFilesystem) script.push(`mount -o remount,bind,ro ${quote(root)}`);

  // The image's cp is newer than that of many machines.
  const command = [...(container.command ?? image.entrypoint), ...(container.args ?? [])].map((word) =>
    expand(word, env).replace('--update=none', '-n'),
  );
  script.push(`exec chroot ${quote(root)} env -C ${quote(container.workingDir ?? '/')} "$@"`);
  const log = openSync(join(folder, `${container.name}.log`), 'a');
  const options = {
    env: { PATH: '/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin', ...image.env, ...env },
    stdio: ['ignore', log, log],
  };
  const child = spawn(
    'unshare',
    ['--mount', '--pid', '--fork', '--kill-child', 'sh', '-ec', script.join('\n'), 'sh', ...command],
    options,
  );
  closeSync(log);
  return child;
}

/** Kubernetes' `$(NAME)`. */
function expand(text, env) {
  return text.replace(/\$\((\w+)\)/g, (whole, name) => env[name] ?? whole);
}

module.exports = { expand, imageOf, startContainer };
