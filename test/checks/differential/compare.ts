import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';
import { isRecord } from '../../../src/base/data';
import { InputError, isError } from '../../../src/base/errors/finding';
import { transitionChecker } from '../../../src/checks/cel/transition';
import { checkObjects } from '../../../src/checks/run';
import { SharedWork } from '../../../src/checks/schema/schema';
import { Kinds } from '../../../src/model/kinds';
import { resourcesIn } from '../../../src/model/manifests';

/** Compiled rules and patterns, and the memory of what passed. */
const SHARED = new SharedWork();

/** kubectl apply drops null fields before it creates an object. */
function withoutNullFields(value) {
  if (Array.isArray(value)) return value.map(withoutNullFields);
  return isRecord(value)
    ? Object.fromEntries(
        Object.entries(value)
          .filter(([, item]) => item !== null)
          .map(([key, item]) => [key, withoutNullFields(item)]),
      )
    : value;
}

/** What we find in the object by itself. */
function ourFindings(object, knownCrds) {
  try {
    const resources = resourcesIn({ value: object, locate: () => undefined });
    const input = { resources, knownCrds, kubernetesVersion: '1.34.0', existing: [], namespace: 'default' };
    return checkObjects(input, [], SHARED).filter(({ rule }) => /^(schema|api-version|cel|invalid-)/.test(rule));
  } catch (error) {
    if (error instanceof InputError) return error.findings;
    throw error;
  }
}

/** `refusalOf` sends an object with strict field validation, and gives the server's complaint, if any. */
function clientOf(server, crds) {
  const agent = new Agent({ keepAlive: true, maxSockets: 4, ca: readFileSync(server.caFile) });
  const kinds = new Kinds(crds.map(({ object }) => object));
  const refusalOf = async (object, { isDryRun = true, replaces } = {}) => {
    const scope = kinds.isNamespaced(object) ? `/namespaces/${object.metadata.namespace}` : '';
    const api = `${object.apiVersion === 'v1' ? 'api' : 'apis'}/${object.apiVersion}`;
    const path = `${api}${scope}/${kinds.pluralOf(object)}${replaces ? `/${replaces}` : ''}`;
    const url = `${server.url}/${path}?fieldValidation=Strict${isDryRun ? '&dryRun=All' : ''}`;
    const headers = { authorization: `Bearer ${server.token}`, 'content-type': 'application/json' };
    const response = await new Promise((done, fail) =>
      request(url, { method: replaces ? 'PUT' : 'POST', agent, headers }, done)
        .on('error', fail)
        .end(JSON.stringify(withoutNullFields(object))),
    );
    const body = await text(response);
    // A conflict means that a valid object of this name exists.
    if (response.statusCode < 300 || response.statusCode === 409) return undefined;
    return body.startsWith('{') ? JSON.parse(body).message : body;
  };
  return { refusalOf, close: () => agent.destroy() };
}

/** Has the server create each object as a dry run, and sets its verdict beside ours. */
export async function compare(server, cases, serverCrds, knownCrds) {
  const { refusalOf, close } = clientOf(server, serverCrds);
  const results = await Promise.all(
    cases.map(async (one) => ({
      ...one,
      refusal: await refusalOf(one.object),
      errors: ourFindings(one.object, knownCrds).filter(isError),
    })),
  );
  // A dry run allocates nothing, and so takes any node port. Where it takes what we refuse, a real request decides.
  for (const result of results)
    if (!result.refusal && result.errors.length > 0)
      result.refusal = await refusalOf(result.object, { isDryRun: false });
  close();
  const refused = results.filter(({ refusal }) => refusal);
  return {
    refused: refused.length,
    accepted: results.length - refused.length,
    byRules: refused.filter(({ errors }) => errors.length > 0 && errors.every(({ rule }) => rule === 'cel')).length,
    misses: refused
      .filter(({ errors }) => errors.length === 0)
      .map(({ change, refusal }) => `${change}: ${refusal.slice(0, 300)}`),
    falseAlarms: results
      .filter(({ refusal, errors }) => !refusal && errors.length > 0)
      .map(({ change, errors }) => `${change}: ${errors[0].message}; ${errors[0].fix}`),
  };
}

/** Creates `original`, and has the server replace it with each case that is valid by itself, as a dry run. */
export async function compareChanges(server, original, cases, crds) {
  const { refusalOf, close } = clientOf(server, crds);
  const { name, namespace } = original.metadata;
  await refusalOf(original, { isDryRun: false });
  const { metadata } = server.get(original.kind, name, '-n', namespace);
  const brokenBy = transitionChecker(crds.map(({ object }) => object));
  const valid = cases.filter(({ object }) => object.metadata.name === name && ourFindings(object, crds).length === 0);
  const verdicts = await Promise.all(
    valid.map(async ({ object, change }) => ({
      change,
      byServer: (await refusalOf({ ...object, metadata }, { replaces: name })) !== undefined,
      byUs: brokenBy(original, object).length > 0,
    })),
  );
  close();
  return verdicts;
}
