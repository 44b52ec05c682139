// Who signs in, and what they may do.

import { byShape, freeForm, props, stringMap, text, type SecretValue } from 'argosmith/kit';
import * as v from 'valibot';
import { httpUrl, issuedSecret, listOf } from '../../shared/props';

export const rbac = props({
  /**
   * The role of everyone who is signed in, such as `role:readonly`.
   * @default none: they may do nothing
   */
  defaultRole: v.optional(v.string()),
  /**
   * The role of each group, such as `{ ops: 'role:admin' }`. A group's name may hold any character.
   * @default none
   */
  groups: v.optional(
    v.pipe(
      stringMap,
      v.check((groups) => !/[\r\n]/.test(Object.entries(groups).join()), 'keep each name on one line'),
    ),
  ),
  /**
   * Lines of policy.csv, such as `p, role:dev, applications, sync, shop/*, allow`.
   * @default none
   */
  policies: v.optional(v.array(text)),
  /**
   * The OIDC claims that name a user's groups.
   * @default ['groups']
   */
  scopes: v.optional(v.array(v.pipe(v.string(), v.regex(/^[\w:./-]+$/, "use a claim's name")))),
});

const secretOrReference = v.custom<SecretValue | string>(
  (input) => (typeof input === 'string' ? /^\$[\w.-]+(:[\w.-]+)?$/.test(input) : v.is(issuedSecret, input)),
  "use SecretValue.stored('sso') or .fromEnv('NAME') with the secret that you were issued, or '$secret-name:key'",
);

const oidc = props({
  /** The provider's name on the login button. */
  name: text,
  /** The provider's URL, exactly as its tokens name it. */
  issuer: httpUrl,
  /** Argo CD's name at the provider. */
  clientID: v.union([text, issuedSecret]),
  /**
   * The client's secret, or `$name:key` for one that another Secret holds.
   * @default none: set `enablePKCEAuthentication` or `azure.useWorkloadIdentity`
   */
  clientSecret: v.optional(secretOrReference),
  /**
   * Another client for `argocd login --sso`.
   * @default `clientID`
   */
  cliClientID: v.optional(text),
  /**
   * The scopes to ask for. Entra ID and Google refuse `groups`.
   * @default ['openid', 'profile', 'email', 'groups']
   */
  requestedScopes: v.optional(v.pipe(v.array(text), v.includes('openid', "include 'openid'"))),
  /**
   * Claims to ask for, such as `{ groups: { essential: true } }`.
   * @default none
   */
  requestedIDTokenClaims: v.optional(freeForm),
  /**
   * The audiences whose tokens are taken.
   * @default `clientID` and `cliClientID`
   */
  allowedAudiences: v.optional(listOf(text)),
  /**
   * Takes a token that names no audience.
   * @default false
   */
  skipAudienceCheckWhenTokenHasNoAudience: v.optional(v.boolean()),
  /**
   * Uses PKCE, with which a public client needs no secret.
   * @default false
   */
  enablePKCEAuthentication: v.optional(v.boolean()),
  /**
   * Reads the groups from `userInfoPath`, for a provider that leaves them out of its tokens.
   * @default false
   */
  enableUserInfoGroups: v.optional(v.boolean()),
  /**
   * Where `userInfoPath` starts.
   * @default `issuer`
   */
  userInfoBaseURL: v.optional(httpUrl),
  /**
   * The path of the provider's user info.
   * @default none
   */
  userInfoPath: v.optional(text),
  /**
   * How long the user info is kept, such as `5m`.
   * @default as long as the token lasts
   */
  userInfoCacheExpiration: v.optional(text),
  /**
   * How long before its end a token is renewed, such as `2m`.
   * @default when it has ended
   */
  refreshTokenThreshold: v.optional(text),
  /**
   * Where a logout leads, to end the provider's session too.
   * @default none
   */
  logoutURL: v.optional(text),
  /**
   * The PEM text of the provider's private certificate authority.
   * @default the public ones
   */
  rootCA: v.optional(v.pipe(v.string(), v.includes('-----BEGIN CERTIFICATE-----', "give the certificate's PEM text"))),
  /**
   * Passed to the provider as `domain_hint`.
   * @default none
   */
  domainHint: v.optional(text),
  /**
   * Settings for Entra ID, such as `{ useWorkloadIdentity: true }`.
   * @default none
   */
  azure: v.optional(freeForm),
});

const dexConnector = props({
  /** Such as `github`, `ldap` or `saml`. */
  type: text,
  /** Its name in users' identities. Changing it makes them other users. */
  id: v.pipe(v.string(), v.regex(/^[\w.-]+$/, 'use letters, digits, dots and hyphens')),
  /** Its name on the login page. */
  name: text,
  /**
   * The connector's own settings. Any of them may be a SecretValue. Argo CD adds `redirectURI`.
   * @default {}
   */
  config: v.optional(freeForm, {}),
});

const dex = props({
  /** The providers that Dex signs people in with. */
  connectors: v.pipe(
    listOf(dexConnector),
    v.check((all) => new Set(all.map(({ id }) => id)).size === all.length, 'give each connector an id of its own'),
  ),
  /**
   * More clients of this Dex, such as Argo Workflows. A `secret` may be a SecretValue.
   * @default none
   */
  staticClients: v.optional(v.array(freeForm)),
  /**
   * How long tokens and keys last, as Dex spells it.
   * @default Dex's own
   */
  expiry: v.optional(freeForm),
  /**
   * Dex's OAuth 2 options, such as `alwaysShowLoginScreen`.
   * @default no approval screen
   */
  oauth2: v.optional(freeForm),
  /**
   * Dex's `level` and `format` of logging.
   * @default those of Argo CD
   */
  logger: v.optional(freeForm),
});

export const sso = byShape(
  [
    [
      props({
        /** The Dex that the chart runs, for providers without OpenID Connect. It needs `chart`. */
        dex,
      }),
      'dex',
    ],
  ],
  props({
    /** An OpenID Connect provider, with the keys of Argo CD's `oidc.config`. */
    oidc,
  }),
);

export type Sso = v.InferOutput<typeof sso>;
