import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import type { SecretValue } from '../../src/secrets/secret-value';

interface SecretOptions {
  readonly type?: string;
  readonly labels?: Record<string, string>;
}

export function addSecret(scope: Construct, name: string, stringData: Record<string, string | SecretValue | undefined>, { type = 'Opaque', labels }: SecretOptions = {}): void {
  new ApiObject(scope, `secret-${name}`, { apiVersion: 'v1', kind: 'Secret', metadata: { name, labels }, type, stringData });
}
