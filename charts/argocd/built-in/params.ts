// The keys of argocd-cmd-params-cm that each program reads, and the variable through which it does.
// A key without a variable is silently ignored, and the mapping follows no single rule.

export type Program = 'server' | 'repoServer' | 'controller' | 'applicationSet';

/** Regular keys are given without their prefix. In the variable of an irregular one, `~` stands for its prefix. */
function variables(keyPrefix: string, prefix: string, regular: readonly string[], irregular: Record<string, string>): ReadonlyMap<string, string> {
  return new Map([
    ...regular.map((key) => [keyPrefix + key, prefix + key.toUpperCase().replaceAll('.', '_')] as const),
    ...Object.entries(irregular).map(([key, name]) => [key, name.replace('~', prefix)] as const),
  ]);
}

/** The environment variable for each key, by program. */
export const PARAM_VARIABLES: Readonly<Record<Program, ReadonlyMap<string, string>>> = {
  server: variables('server.', 'ARGOCD_SERVER_', [
    'basehref', 'connection.status.cache.expiration', 'content.security.policy', 'dex.server', 'dex.server.plaintext',
    'dex.server.strict.tls', 'disable.auth', 'enable.gzip', 'enable.proxy.extension', 'insecure', 'listen.address', 'log.level',
    'metrics.listen.address', 'oidc.cache.expiration', 'repo.server.plaintext', 'repo.server.strict.tls',
    'repo.server.timeout.seconds', 'rootpath', 'webhook.parallelism.limit', 'x.frame.options',
  ], {
    'application.namespaces': 'ARGOCD_APPLICATION_NAMESPACES',
    'applicationsetcontroller.allowed.scm.providers': 'ARGOCD_APPLICATIONSET_CONTROLLER_ALLOWED_SCM_PROVIDERS',
    'applicationsetcontroller.enable.github.api.metrics': 'ARGOCD_APPLICATIONSET_CONTROLLER_ENABLE_GITHUB_API_METRICS',
    'applicationsetcontroller.enable.new.git.file.globbing': 'ARGOCD_APPLICATIONSET_CONTROLLER_ENABLE_NEW_GIT_FILE_GLOBBING',
    'applicationsetcontroller.enable.scm.providers': 'ARGOCD_APPLICATIONSET_CONTROLLER_ENABLE_SCM_PROVIDERS',
    'applicationsetcontroller.scm.root.ca.path': 'ARGOCD_APPLICATIONSET_CONTROLLER_SCM_ROOT_CA_PATH',
    'hydrator.enabled': 'ARGOCD_HYDRATOR_ENABLED',
    'otlp.address': '~OTLP_ADDRESS',
    'otlp.attrs': '~OTLP_ATTRS',
    'otlp.headers': '~OTLP_HEADERS',
    'otlp.insecure': '~OTLP_INSECURE',
    'redis.compression': 'REDIS_COMPRESSION',
    'redis.db': 'REDISDB',
    'redis.server': 'REDIS_SERVER',
    'repo.server': '~REPO_SERVER',
    'server.api.content.types': 'ARGOCD_API_CONTENT_TYPES',
    'server.app.state.cache.expiration': 'ARGOCD_APP_STATE_CACHE_EXPIRATION',
    'server.default.cache.expiration': 'ARGOCD_DEFAULT_CACHE_EXPIRATION',
    'server.http.cookie.maxnumber': 'ARGOCD_MAX_COOKIE_NUMBER',
    'server.k8sclient.retry.base.backoff': 'ARGOCD_K8SCLIENT_RETRY_BASE_BACKOFF',
    'server.k8sclient.retry.max': 'ARGOCD_K8SCLIENT_RETRY_MAX',
    'server.log.format': '~LOGFORMAT',
    'server.staticassets': '~STATIC_ASSETS',
    'server.sync.replace.allowed': 'ARGOCD_SYNC_WITH_REPLACE_ALLOWED',
    'server.tls.ciphers': 'ARGOCD_TLS_CIPHERS',
    'server.tls.maxversion': 'ARGOCD_TLS_MAX_VERSION',
    'server.tls.minversion': 'ARGOCD_TLS_MIN_VERSION',
  }),
  repoServer: variables('reposerver.', 'ARGOCD_REPO_SERVER_', [
    'disable.helm.manifest.max.extracted.size', 'disable.oci.manifest.max.extracted.size', 'disable.tls', 'enable.builtin.git.config',
    'helm.manifest.max.extracted.size', 'include.hidden.directories', 'listen.address', 'max.combined.directory.manifests.size',
    'oci.layer.media.types', 'oci.manifest.max.extracted.size', 'parallelism.limit', 'plugin.tar.exclusions',
    'plugin.use.manifest.generate.paths', 'streamed.manifest.max.extracted.size', 'streamed.manifest.max.tar.size',
  ], {
    'log.format.timestamp': 'ARGOCD_LOG_FORMAT_TIMESTAMP',
    'otlp.address': '~OTLP_ADDRESS',
    'otlp.attrs': '~OTLP_ATTRS',
    'otlp.headers': '~OTLP_HEADERS',
    'otlp.insecure': '~OTLP_INSECURE',
    'redis.compression': 'REDIS_COMPRESSION',
    'redis.db': 'REDISDB',
    'redis.server': 'REDIS_SERVER',
    'reposerver.allow.oob.symlinks': '~ALLOW_OUT_OF_BOUNDS_SYMLINKS',
    'reposerver.default.cache.expiration': 'ARGOCD_DEFAULT_CACHE_EXPIRATION',
    'reposerver.enable.git.submodule': 'ARGOCD_GIT_MODULES_ENABLED',
    'reposerver.git.lsremote.parallelism.limit': 'ARGOCD_GIT_LS_REMOTE_PARALLELISM_LIMIT',
    'reposerver.git.request.timeout': 'ARGOCD_GIT_REQUEST_TIMEOUT',
    'reposerver.grpc.max.size': 'ARGOCD_GRPC_MAX_SIZE_MB',
    'reposerver.log.format': '~LOGFORMAT',
    'reposerver.log.level': '~LOGLEVEL',
    'reposerver.metrics.listen.address': '~LISTEN_METRICS_ADDRESS',
    'reposerver.repo.cache.expiration': 'ARGOCD_REPO_CACHE_EXPIRATION',
    'reposerver.revision.cache.lock.timeout': 'ARGOCD_REVISION_CACHE_LOCK_TIMEOUT',
    'reposerver.tls.ciphers': 'ARGOCD_TLS_CIPHERS',
    'reposerver.tls.maxversion': 'ARGOCD_TLS_MAX_VERSION',
    'reposerver.tls.minversion': 'ARGOCD_TLS_MIN_VERSION',
  }),
  controller: variables('controller.', 'ARGOCD_APPLICATION_CONTROLLER_', [
    'kubectl.parallelism.limit', 'metrics.cache.expiration', 'operation.processors', 'repo.server.plaintext', 'repo.server.strict.tls',
    'repo.server.timeout.seconds', 'self.heal.backoff.cap.seconds', 'self.heal.backoff.cooldown.seconds', 'self.heal.backoff.factor',
    'self.heal.backoff.timeout.seconds', 'self.heal.timeout.seconds', 'status.processors',
  ], {
    'application.namespaces': 'ARGOCD_APPLICATION_NAMESPACES',
    'commit.server': '~COMMIT_SERVER',
    'controller.app.state.cache.expiration': 'ARGOCD_APP_STATE_CACHE_EXPIRATION',
    'controller.cluster.cache.batch.events.processing': 'ARGOCD_CLUSTER_CACHE_BATCH_EVENTS_PROCESSING',
    'controller.cluster.cache.events.processing.interval': 'ARGOCD_CLUSTER_CACHE_EVENTS_PROCESSING_INTERVAL',
    'controller.default.cache.expiration': 'ARGOCD_DEFAULT_CACHE_EXPIRATION',
    'controller.diff.server.side': '~SERVER_SIDE_DIFF',
    'controller.ignore.normalizer.jq.timeout': 'ARGOCD_IGNORE_NORMALIZER_JQ_TIMEOUT',
    'controller.k8sclient.retry.base.backoff': 'ARGOCD_K8SCLIENT_RETRY_BASE_BACKOFF',
    'controller.k8sclient.retry.max': 'ARGOCD_K8SCLIENT_RETRY_MAX',
    'controller.log.format': '~LOGFORMAT',
    'controller.log.level': '~LOGLEVEL',
    'controller.repo.error.grace.period.seconds': 'ARGOCD_REPO_ERROR_GRACE_PERIOD_SECONDS',
    'controller.resource.health.persist': '~PERSIST_RESOURCE_HEALTH',
    'controller.sharding.algorithm': 'ARGOCD_CONTROLLER_SHARDING_ALGORITHM',
    'controller.sync.timeout.seconds': '~SYNC_TIMEOUT',
    'controller.sync.wave.delay.seconds': 'ARGOCD_SYNC_WAVE_DELAY',
    'hydrator.enabled': 'ARGOCD_HYDRATOR_ENABLED',
    'log.format.timestamp': 'ARGOCD_LOG_FORMAT_TIMESTAMP',
    'otlp.address': '~OTLP_ADDRESS',
    'otlp.attrs': '~OTLP_ATTRS',
    'otlp.headers': '~OTLP_HEADERS',
    'otlp.insecure': '~OTLP_INSECURE',
    'redis.compression': 'REDIS_COMPRESSION',
    'redis.db': 'REDISDB',
    'redis.server': 'REDIS_SERVER',
    'repo.server': '~REPO_SERVER',
  }),
  applicationSet: variables('applicationsetcontroller.', 'ARGOCD_APPLICATIONSET_CONTROLLER_', [
    'allowed.scm.providers', 'debug', 'enable.github.api.metrics', 'enable.leader.election', 'enable.new.git.file.globbing',
    'enable.policy.override', 'enable.progressive.syncs', 'enable.scm.providers', 'global.preserved.annotations',
    'global.preserved.labels', 'namespaces', 'policy', 'repo.server.plaintext', 'repo.server.strict.tls',
    'repo.server.timeout.seconds', 'requeue.after', 'scm.root.ca.path', 'webhook.parallelism.limit',
  ], {
    'applicationsetcontroller.concurrent.reconciliations.max': '~CONCURRENT_RECONCILIATIONS',
    'applicationsetcontroller.dryrun': '~DRY_RUN',
    'applicationsetcontroller.enable.git.submodule': 'ARGOCD_GIT_MODULES_ENABLED',
    'applicationsetcontroller.enable.tokenref.strict.mode': '~TOKENREF_STRICT_MODE',
    'applicationsetcontroller.log.format': '~LOGFORMAT',
    'applicationsetcontroller.log.level': '~LOGLEVEL',
    'applicationsetcontroller.status.max.resources.count': '~MAX_RESOURCES_STATUS_COUNT',
    'log.format.timestamp': 'ARGOCD_LOG_FORMAT_TIMESTAMP',
    'repo.server': '~REPO_SERVER',
  }),
};

/** The keys that are read from a mounted file instead. */
export const PROFILER_PARAMS = {
  server: 'server.profile.enabled',
  controller: 'controller.profile.enabled',
  applicationSet: 'applicationsetcontroller.profile.enabled',
} as const;

/** Every key that one of these programs reads. */
export const PARAM_KEYS: ReadonlySet<string> = new Set([...Object.values(PARAM_VARIABLES).flatMap((table) => [...table.keys()]), ...Object.values(PROFILER_PARAMS)]);
