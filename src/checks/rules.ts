// Every rule. Each has one file, and one entry in docs/checks.md.

import { invalidConfig } from './api/config';
import { invalidContainer } from './api/container';
import { invalidExtension } from './api/extension';
import { invalidJob } from './api/job';
import { invalidMetadata } from './api/metadata';
import { invalidNetwork } from './api/network';
import { invalidPod } from './api/pod';
import { invalidPolicy } from './api/policy';
import { invalidRbac } from './api/rbac';
import { invalidService } from './api/service';
import { invalidVolume } from './api/volume';
import { invalidWorkload } from './api/workload';
import { argocdApplication } from './argocd/application';
import { certificateLifetime } from './argocd/certificate';
import { argocdCredentials } from './argocd/credentials';
import { argocdDrift } from './argocd/drift';
import { argocdExclusions } from './argocd/exclusions';
import { argocdFlags } from './argocd/flags';
import { argocdFolderSize } from './argocd/folder-size';
import { argocdOwnership } from './argocd/ownership';
import { argocdProject } from './argocd/project';
import { argocdRbac } from './argocd/rbac';
import { argocdSettings } from './argocd/settings';
import { argocdSource } from './argocd/source';
import { unpatchedVersion } from './argocd/version';
import { CEL_RULE } from './cel/report';
import { duplicate } from './duplicate';
import { leakCredential } from './leaks/credential';
import { leakInlineCredential } from './leaks/inline-credential';
import { IGNORED_INPUT_RULE, PLAIN_SECRET_RULE } from './leaks/inputs';
import { leakKnownSecret } from './leaks/known-secret';
import { leakPrivateKey } from './leaks/private-key';
import type { LeakRule } from './leaks/scan';
import { leakUrlPassword } from './leaks/url-password';
import { autoscalerTarget } from './references/autoscaler-target';
import { middleware } from './references/middleware';
import { podReference } from './references/pod-reference';
import { roleReference } from './references/role-reference';
import { routeBackend } from './references/route-backend';
import { serviceSelector } from './references/service-selector';
import { tlsOptions } from './references/tls-options';
import { tlsSecret } from './references/tls-secret';
import type { ApiRule, Rule } from './rule';
import { apiVersion } from './schema/api-version';
import { SCHEMA_RULE } from './schema/schema';
import { unknownKind } from './schema/unknown-kind';

export const API_RULES: readonly ApiRule[] = [
  invalidMetadata,
  invalidContainer,
  invalidPod,
  invalidVolume,
  invalidWorkload,
  invalidJob,
  invalidService,
  invalidNetwork,
  invalidConfig,
  invalidRbac,
  invalidPolicy,
  invalidExtension,
];

export const RULES: readonly Rule[] = [
  apiVersion,
  unknownKind,
  duplicate,
  routeBackend,
  tlsSecret,
  tlsOptions,
  certificateLifetime,
  middleware,
  serviceSelector,
  podReference,
  roleReference,
  autoscalerTarget,
  argocdApplication,
  argocdSource,
  argocdExclusions,
  argocdProject,
  argocdCredentials,
  argocdDrift,
  argocdOwnership,
  argocdFlags,
  argocdSettings,
  argocdRbac,
  unpatchedVersion,
  leakInlineCredential,
];

export const LEAK_RULES: readonly LeakRule[] = [leakPrivateKey, leakKnownSecret, leakUrlPassword, leakCredential];

export const RULE_NAMES: readonly string[] = [
  SCHEMA_RULE,
  CEL_RULE,
  PLAIN_SECRET_RULE,
  IGNORED_INPUT_RULE,
  ...[...API_RULES, ...RULES, argocdFolderSize, ...LEAK_RULES].map(({ name }) => name),
];
