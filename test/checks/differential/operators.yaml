apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: { name: edge }
spec:
  controllerName: example.com/gateway-controller
  description: The edge
  parametersRef: { group: example.com, kind: Config, name: edge, namespace: default }
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: { name: edge, namespace: default }
spec:
  gatewayClassName: edge
  addresses: [{ value: 192.0.2.10 }, { type: IPAddress, value: 192.0.2.7 }, { type: Hostname, value: edge.example.com }]
  infrastructure: { labels: { example.com/team: shop }, annotations: { note: edge } }
  listeners:
    - { name: http, port: 80, protocol: HTTP, hostname: shop.example.com, allowedRoutes: { namespaces: { from: Same } } }
    - { name: other, port: 80, protocol: HTTP }
    - name: https
      port: 443
      protocol: HTTPS
      hostname: '*.example.com'
      tls: { certificateRefs: [{ name: wildcard, kind: Secret, group: '' }] }
      allowedRoutes:
        kinds: [{ kind: HTTPRoute }]
        namespaces: { from: Selector, selector: { matchLabels: { team: shop } } }
    - { name: tls, port: 8443, protocol: TLS, tls: { mode: Passthrough } }
    - { name: tcp, port: 5432, protocol: TCP }
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: { name: shop, namespace: default }
spec:
  parentRefs: [{ name: edge, sectionName: https }, { name: edge, sectionName: http }, { name: other, namespace: infra, port: 80 }]
  hostnames: [shop.example.com]
  rules:
    - name: api
      matches:
        - path: { type: PathPrefix, value: /api }
          method: GET
          headers: [{ name: x-canary, value: 'yes' }]
          queryParams: [{ name: page, type: RegularExpression, value: '[0-9]+' }]
      filters:
        - { type: URLRewrite, urlRewrite: { hostname: api.example.com, path: { type: ReplacePrefixMatch, replacePrefixMatch: / } } }
        - type: RequestHeaderModifier
          requestHeaderModifier: { set: [{ name: x-team, value: shop }], remove: [x-debug] }
        - type: RequestMirror
          requestMirror: { backendRef: { name: shadow, port: 80 }, fraction: { numerator: 5, denominator: 10 } }
      backendRefs: [{ name: api, port: 8080, weight: 90 }, { name: bucket, group: example.com, kind: Bucket }]
      timeouts: { request: 30s, backendRequest: 10s }
    - matches: [{ path: { type: Exact, value: /old } }, { path: { value: /older } }]
      filters:
        - type: RequestRedirect
          requestRedirect: { scheme: https, statusCode: 301, path: { type: ReplaceFullPath, replaceFullPath: /new } }
---
apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
metadata: { name: orders, namespace: default }
spec:
  parentRefs: [{ name: edge }]
  rules:
    - matches: [{ method: { service: shop.Orders, method: List }, headers: [{ name: x-version, value: '2' }] }]
      filters: [{ type: ResponseHeaderModifier, responseHeaderModifier: { add: [{ name: x-team, value: shop }] } }]
      backendRefs: [{ name: orders, port: 9000 }]
---
apiVersion: gateway.networking.k8s.io/v1beta1
kind: ReferenceGrant
metadata: { name: routes, namespace: default }
spec:
  from: [{ group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: shop }]
  to: [{ group: '', kind: Service, name: api }]
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: { name: shop, namespace: default }
spec:
  secretName: shop-tls
  issuerRef: { name: acme, kind: ClusterIssuer, group: cert-manager.io }
  dnsNames: [shop.example.com]
  ipAddresses: [192.0.2.10]
  duration: 2160h
  renewBeforePercentage: 30
  revisionHistoryLimit: 2
  usages: [server auth, digital signature]
  privateKey: { algorithm: ECDSA, size: 256, encoding: PKCS8, rotationPolicy: Always }
  subject: { organizations: [Example] }
  secretTemplate: { labels: { team: shop } }
  keystores: { pkcs12: { create: true, profile: Modern2023, passwordSecretRef: { name: store, key: word } } }
  additionalOutputFormats: [{ type: CombinedPEM }]
---
apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata: { name: acme }
spec:
  acme:
    server: https://acme.example.com/directory
    email: admin@example.com
    caBundle: Y2E=
    privateKeySecretRef: { name: acme-account }
    solvers:
      - http01: { ingress: { ingressClassName: traefik, podTemplate: { spec: { nodeSelector: { edge: 'yes' } } } } }
      - http01: { gatewayHTTPRoute: { parentRefs: [{ name: edge, namespace: default, port: 80 }] } }
      - selector: { dnsZones: [example.com] }
        dns01: { cnameStrategy: Follow, rfc2136: { nameserver: '192.0.2.53:53', tsigSecretSecretRef: { name: tsig, key: key } } }
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: { name: vault, namespace: default }
spec:
  vault:
    server: https://vault.example.com
    path: pki/sign/shop
    auth: { kubernetes: { role: shop, serviceAccountRef: { name: issuer, audiences: [vault] } } }
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: { name: db, namespace: default }
spec:
  refreshInterval: 1h
  refreshPolicy: Periodic
  secretStoreRef: { name: vault, kind: ClusterSecretStore }
  target:
    name: db
    creationPolicy: Owner
    template: { type: Opaque, engineVersion: v2, data: { url: 'postgres://{{ .user }}@db' }, metadata: { labels: { team: shop } } }
  data: [{ secretKey: user, remoteRef: { key: shop/db, property: user, decodingStrategy: None } }]
  dataFrom:
    - { extract: { key: shop/all }, rewrite: [{ regexp: { source: '-', target: _ } }] }
    - { sourceRef: { generatorRef: { kind: Password, name: db } } }
---
apiVersion: external-secrets.io/v1
kind: ClusterSecretStore
metadata: { name: vault }
spec:
  conditions: [{ namespaces: [shop] }]
  retrySettings: { maxRetries: 3, retryInterval: 10s }
  provider:
    vault:
      server: https://vault.example.com
      path: kv
      version: v2
      caProvider: { type: ConfigMap, name: ca, key: ca.crt, namespace: default }
      auth: { kubernetes: { role: shop, serviceAccountRef: { name: reader, namespace: default } } }
---
apiVersion: external-secrets.io/v1
kind: SecretStore
metadata: { name: cloud, namespace: default }
spec:
  provider:
    aws: { service: SecretsManager, region: eu-west-1, auth: { jwt: { serviceAccountRef: { name: reader } } } }
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: { name: shop, namespace: default }
spec:
  hosts: [shop.example.com]
  http:
    - match: [{ uri: { prefix: /api }, port: 80 }]
      route: [{ destination: { host: api, port: { number: 8080 } }, weight: 100 }]
      timeout: 5s
      retries: { attempts: 2, perTryTimeout: 2s }
---
apiVersion: security.istio.io/v1
kind: PeerAuthentication
metadata: { name: shop, namespace: default }
spec:
  selector: { matchLabels: { app: shop } }
  mtls: { mode: STRICT }
  portLevelMtls: { '8080': { mode: DISABLE } }
---
apiVersion: telemetry.istio.io/v1
kind: Telemetry
metadata: { name: shop, namespace: default }
spec:
  targetRefs: [{ kind: Service, group: '', name: shop }]
  tracing: [{ providers: [{ name: otel }], randomSamplingPercentage: 2.5, customTags: { team: { literal: { value: shop } } } }]
  metrics: [{ reportingInterval: 10s, overrides: [{ tagOverrides: { path: { operation: UPSERT, value: request.path } } }] }]
