// The objects behind the URLs of `Manifests`.

import { InputError, withContext } from '../../base/errors/finding';
import { decodeText } from '../../base/files';
import { parseManifests } from '../../model/manifests';
import type { Resource } from '../../model/object';
import type { RemoteFile, Wanted } from '../../model/pins';
import type { Lock } from '../lock/lock';
import { readRemoteFiles } from '../lock/remote-files';

export function readRemoteManifests(lock: Lock, wanted: readonly Wanted<RemoteFile>[]): Map<Wanted, Resource[]> {
  const files = readRemoteFiles(lock, wanted);
  return new Map(
    wanted.map((one, index) => {
      const { url } = one.remote;
      const read = (): Resource[] => {
        const resources = parseManifests(decodeText(files[index].content, url), url, lock.workspace);
        if (resources.length > 0) return resources;
        throw new InputError({ message: `there is no object in ${url}`, fix: 'check the URL' });
      };
      return [one, withContext(one.subject, one.locate, read)];
    }),
  );
}
