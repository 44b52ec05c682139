import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:https';
import { text } from 'node:stream/consumers';
import { isRecord } from '../../../src/base/data';
import { InputError } from '../../../src/base/errors/finding';
import { checkObjects } from '../../../src/checks/run';
import { Kinds } from '../../../src/model/kinds';
import { resourcesIn } from '../../../src/model/manifests';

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

function ourErrors(object, knownCrds) {
  try {
    const resources = resourcesIn({ value: object, locate: () => undefined });
    const findings = checkObjects({
      resources,
      knownCrds,
      kubernetesVersion: '1.34.0',
      existing: [],
      namespace: 'default',
    });
    return findings
      .filter(({ severity, rule }) => severity === 'error' && /^(schema|api-version|invalid-)/.test(rule))
      .map(({ message }) => message);
  } catch (error) {
    if (error instanceof InputError) return [error.message];
    throw error;
  }
}

/** Has the server create each object as a dry run with strict field validation, and sets its verdict beside ours. */
export async function compare(server, cases, knownCrds) {
  const agent = new Agent({ keepAlive: true, maxSockets: 4, ca: readFileSync(server.caFile) });
  const kinds = new Kinds(knownCrds.map(({ object }) => object));
  const refusalOf = async (object, isDryRun = true) => {
    const scope = kinds.isNamespaced(object) ? `/namespaces/${object.metadata.namespace}` : '';
    const url = `${server.url}/${object.apiVersion === 'v1' ? 'api' : 'apis'}/${object.apiVersion}${scope}/${kinds.pluralOf(object)}?fieldValidation=Strict${isDryRun ? '&dryRun=All' : ''}`;
    const headers = { authorization: `Bearer ${server.token}`, 'content-type': 'application/json' };
    const response = await new Promise((done, fail) =>
      request(url, { method: 'POST', agent, headers }, done)
        .on('error', fail)
        .end(JSON.stringify(withoutNullFields(object))),
    );
    const body = await text(response);
    // A conflict means that a valid object of this name exists.
    return response.statusCode < 300 || response.statusCode === 409
      ? undefined
      : body.startsWith('{')
        ? JSON.parse(body).message
        : body;
  };
  const results = await Promise.all(
    cases.map(async (one) => ({
      ...one,
      refusal: await refusalOf(one.object),
      errors: ourErrors(one.object, knownCrds),
    })),
  );
  // A dry run allocates nothing, and so takes any node port. Where it takes what we refuse, a real request decides.
  for (const result of results)
    if (!result.refusal && result.errors.length > 0) result.refusal = await refusalOf(result.object, false);
  agent.destroy();
  const refused = results.filter(({ refusal }) => refusal);
  return {
    refused: refused.length,
    accepted: results.length - refused.length,
    misses: refused
      .filter(({ errors }) => errors.length === 0)
      .map(({ change, refusal }) => `${change}: ${refusal.slice(0, 300)}`),
    falseAlarms: results
      .filter(({ refusal, errors }) => !refusal && errors.length > 0)
      .map(({ change, errors }) => `${change}: ${errors[0]}`),
  };
}
