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
const { dirname, join } = require('node:path');

const SYSTEM_FOLDERS = ['usr', 'bin', 'sbin', 'lib', 'lib64', 'dev', 'proc'];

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
  const programs = Object.entries(image.tools).map(([tool, program]) => [tool, realpathSync(program)]);
  // A program may load libraries from beside its own folder.
  const prefixOf = (program) => dirname(dirname(program));
  for (const prefix of new Set(programs.map(([, program]) => prefixOf(program)))) mount(prefix, join('image', prefix));
  for (const [tool, program] of programs) symlinkSync(join('/image', program), join(bin, tool));
  mount(bin, 'usr/local/bin');

  for (const { name, mountPath, subPath = '' } of (container.volumeMounts ?? []).toSorted(
    (a, b) => a.mountPath.length - b.mountPath.length,
  )) {
    if ([...SYSTEM_FOLDERS, 'image'].includes(mountPath.split('/')[1]))
      throw new Error(`${mountPath} is in a folder that is shared with this machine`);
    mount(join(volumes.get(name), subPath), mountPath);
  }
  if (container.securityContext?.readOnlyRootFilesystem) script.push(`mount -o remount,bind,ro ${quote(root)}`);

  const words = [...(container.command ?? image.entrypoint ?? []), ...(container.args ?? []), ...(image.args ?? [])];
  const command = words.map((word) =>
    expand(word, env)
      // The image's cp is newer than that of many machines.
      .replace('--update=none', '-n')
      .replace(/(?<==[\d.]*:)\d+$/, (port) => image.ports?.[port] ?? port),
  );
  script.push(`exec chroot ${quote(root)} env -C ${quote(container.workingDir ?? '/')} "$@"`);
  const log = openSync(join(folder, `${container.name}.log`), 'a');
  const options = {
    env: { PATH: '/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin', GOGC: process.env.GOGC, ...image.env, ...env },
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

module.exports = { expand, startContainer };
