# Valid objects that use many fields. The differential test changes one thing at a time in them.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: default
  labels: { app: web, app.kubernetes.io/version: v1.2.3 }
  annotations: { example.com/owner: The web team }
  finalizers: [example.com/cleanup]
spec:
  replicas: 2
  minReadySeconds: 5
  revisionHistoryLimit: 3
  progressDeadlineSeconds: 300
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 25%, maxUnavailable: 0 } }
  selector:
    matchLabels: { app: web }
    matchExpressions: [{ key: tier, operator: In, values: [front, edge] }]
  template:
    metadata:
      creationTimestamp: null
      labels: { app: web, tier: front }
      annotations: { prometheus.io/scrape: 'true' }
    spec:
      serviceAccountName: web
      restartPolicy: Always
      terminationGracePeriodSeconds: 20
      imagePullSecrets: [{ name: registry }]
      securityContext: { runAsNonRoot: true, runAsUser: 1000, fsGroup: 2000, fsGroupChangePolicy: OnRootMismatch, seccompProfile: { type: RuntimeDefault } }
      initContainers:
        - { name: migrate, image: 'example.com/web:1', command: [migrate], volumeMounts: [{ name: tmp, mountPath: /tmp }] }
      containers:
        - name: web
          image: example.com/web:1
          imagePullPolicy: IfNotPresent
          args: [--port, '8080']
          ports: [{ name: http, containerPort: 8080, protocol: TCP }, { name: metrics, containerPort: 9090 }]
          env:
            - { name: MODE, value: production }
            - { name: POD, valueFrom: { fieldRef: { apiVersion: v1, fieldPath: metadata.name } } }
            - { name: PASSWORD, valueFrom: { secretKeyRef: { name: web, key: password } } }
            - { name: LEVEL, valueFrom: { configMapKeyRef: { name: web, key: level, optional: true } } }
            - { name: MEMORY, valueFrom: { resourceFieldRef: { resource: limits.memory, divisor: 1Mi } } }
          envFrom: [{ prefix: APP_, configMapRef: { name: web } }, { secretRef: { name: web } }]
          resources: { requests: { cpu: 100m, memory: 64Mi }, limits: { cpu: 1, memory: 128Mi } }
          readinessProbe: { httpGet: { path: /ready, port: http, scheme: HTTP, httpHeaders: [{ name: X-Probe, value: ready }] }, periodSeconds: 5, successThreshold: 2 }
          livenessProbe: { tcpSocket: { port: 8080 }, initialDelaySeconds: 10, successThreshold: 1 }
          startupProbe: { exec: { command: [check] }, failureThreshold: 30 }
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
          securityContext: { allowPrivilegeEscalation: false, privileged: false, readOnlyRootFilesystem: true, capabilities: { drop: [ALL] } }
          volumeMounts:
            - { name: config, mountPath: /etc/web/web.conf, subPath: web.conf, readOnly: true }
            - { name: tls, mountPath: /tls }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: config, configMap: { name: web, defaultMode: 0644, items: [{ key: web.conf, path: web.conf, mode: 0400 }] } }
        - { name: tls, secret: { secretName: web-tls } }
        - { name: tmp, emptyDir: { medium: Memory, sizeLimit: 1Gi } }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: db, namespace: default }
spec:
  serviceName: db
  replicas: 3
  podManagementPolicy: Parallel
  updateStrategy: { type: RollingUpdate, rollingUpdate: { partition: 1 } }
  persistentVolumeClaimRetentionPolicy: { whenDeleted: Retain, whenScaled: Delete }
  selector: { matchLabels: { app: db } }
  template:
    metadata: { labels: { app: db } }
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{ matchExpressions: [{ key: disk, operator: In, values: [ssd] }] }]
          preferredDuringSchedulingIgnoredDuringExecution:
            - { weight: 10, preference: { matchExpressions: [{ key: cores, operator: Gt, values: ['4'] }] } }
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - { weight: 100, podAffinityTerm: { topologyKey: kubernetes.io/hostname, namespaces: [default], labelSelector: { matchLabels: { app: db } } } }
      topologySpreadConstraints:
        - { maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: { matchLabels: { app: db } } }
      containers:
        - { name: db, image: 'example.com/db:1', volumeMounts: [{ name: data, mountPath: /data }], readinessProbe: { grpc: { port: 5000 } } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], storageClassName: fast, resources: { requests: { storage: 10Gi } } }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent, namespace: default }
spec:
  updateStrategy: { type: RollingUpdate, rollingUpdate: { maxUnavailable: 10%, maxSurge: 0 } }
  selector: { matchLabels: { app: agent } }
  template:
    metadata: { labels: { app: agent } }
    spec:
      hostNetwork: true
      hostPID: true
      dnsPolicy: ClusterFirstWithHostNet
      priorityClassName: system-node-critical
      nodeSelector: { kubernetes.io/os: linux }
      tolerations:
        - { operator: Exists }
        - { key: example.com/busy, operator: Equal, value: 'yes', effect: NoExecute, tolerationSeconds: 60 }
      containers:
        - name: agent
          image: example.com/agent:1
          ports: [{ containerPort: 9100, hostPort: 9100 }]
          securityContext: { privileged: true, runAsGroup: 0 }
          resources: { limits: { example.com/device: 1 } }
          volumeMounts: [{ name: logs, mountPath: /logs, mountPropagation: Bidirectional }]
      volumes: [{ name: logs, hostPath: { path: /var/log, type: Directory } }]
---
apiVersion: v1
kind: Pod
metadata: { name: tool, namespace: default }
spec:
  hostname: tool
  subdomain: tools
  restartPolicy: Never
  activeDeadlineSeconds: 600
  dnsPolicy: None
  dnsConfig: { nameservers: [192.0.2.53], searches: [example.com], options: [{ name: ndots, value: '2' }] }
  hostAliases: [{ ip: 192.0.2.1, hostnames: [git.example.com] }]
  securityContext: { supplementalGroups: [10], sysctls: [{ name: net.ipv4.tcp_syncookies, value: '1' }] }
  initContainers: [{ name: proxy, image: 'example.com/proxy:1', restartPolicy: Always, startupProbe: { tcpSocket: { port: 15000 } } }]
  containers: [{ name: tool, image: 'example.com/tool:1', terminationMessagePolicy: FallbackToLogsOnError, workingDir: /work }]
  volumes:
    - { name: data, persistentVolumeClaim: { claimName: data } }
    - { name: share, nfs: { server: nfs.example.com, path: /share } }
    - name: facts
      projected:
        sources:
          - serviceAccountToken: { path: token, expirationSeconds: 3600, audience: vault }
          - configMap: { name: web, items: [{ key: level, path: level }] }
          - downwardAPI: { items: [{ path: labels, fieldRef: { fieldPath: metadata.labels } }] }
---
apiVersion: batch/v1
kind: Job
metadata: { name: import, namespace: default }
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 2
  backoffLimit: 3
  activeDeadlineSeconds: 900
  ttlSecondsAfterFinished: 60
  podFailurePolicy: { rules: [{ action: FailJob, onExitCodes: { containerName: import, operator: In, values: [2, 3] } }] }
  template: { spec: { restartPolicy: Never, containers: [{ name: import, image: 'example.com/import:1' }] } }
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: backup, namespace: default }
spec:
  schedule: '*/15 2-4 * jan,jul 1'
  timeZone: Europe/Berlin
  concurrencyPolicy: Forbid
  suspend: false
  startingDeadlineSeconds: 20
  successfulJobsHistoryLimit: 1
  jobTemplate: { spec: { template: { spec: { restartPolicy: OnFailure, containers: [{ name: backup, image: 'example.com/backup:1' }] } } } }
---
apiVersion: v1
kind: Service
metadata: { name: web, namespace: default }
spec:
  type: LoadBalancer
  selector: { app: web }
  externalTrafficPolicy: Local
  loadBalancerSourceRanges: [192.0.2.0/24]
  externalIPs: [192.0.2.10]
  sessionAffinity: ClientIP
  sessionAffinityConfig: { clientIP: { timeoutSeconds: 600 } }
  ports:
    - { name: http, port: 80, targetPort: http, nodePort: 30080, protocol: TCP, appProtocol: http }
    - { name: metrics, port: 9090, targetPort: 9090 }
---
apiVersion: v1
kind: Service
metadata: { name: db, namespace: default }
spec: { type: ClusterIP, clusterIP: None, publishNotReadyAddresses: true, selector: { app: db }, ports: [{ port: 5000 }] }
---
apiVersion: v1
kind: Service
metadata: { name: mail, namespace: default }
spec: { type: ExternalName, externalName: mail.example.com }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web, namespace: default, annotations: { kubernetes.io/ingress.class: traefik } }
spec:
  ingressClassName: traefik
  defaultBackend: { service: { name: web, port: { name: http } } }
  tls: [{ secretName: web-tls, hosts: [web.example.com] }]
  rules:
    - host: web.example.com
      http:
        paths:
          - { path: /, pathType: Prefix, backend: { service: { name: web, port: { number: 80 } } } }
          - { path: /files, pathType: ImplementationSpecific, backend: { resource: { apiGroup: example.com, kind: Bucket, name: files } } }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: web, namespace: default }
spec:
  podSelector: { matchLabels: { app: web } }
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{ namespaceSelector: { matchExpressions: [{ key: team, operator: Exists }] } }]
      ports: [{ port: http, protocol: TCP }]
  egress:
    - to: [{ ipBlock: { cidr: 10.0.0.0/8, except: [10.1.0.0/16] } }]
      ports: [{ port: 5000, endPort: 5010 }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: web, namespace: default, labels: { app: web } }
immutable: false
data: { level: info, web.conf: "listen 8080\n" }
binaryData: { logo.png: iVBORw== }
---
apiVersion: v1
kind: Secret
metadata: { name: web-tls, namespace: default }
type: kubernetes.io/tls
data: { tls.crt: Y2VydA== }
stringData: { tls.key: key }
---
apiVersion: v1
kind: Secret
metadata: { name: registry, namespace: default }
type: kubernetes.io/dockerconfigjson
stringData: { .dockerconfigjson: '{"auths":{}}' }
---
apiVersion: v1
kind: Namespace
metadata: { name: shop, labels: { team: shop }, annotations: { example.com/contact: shop@example.com } }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: web, namespace: default }
automountServiceAccountToken: false
imagePullSecrets: [{ name: registry }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: 'web:reader', namespace: default }
rules: [{ apiGroups: [''], resources: [configmaps], resourceNames: [web], verbs: [get, list] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: watcher }
rules: [{ apiGroups: [apps], resources: ['*'], verbs: [watch] }, { nonResourceURLs: [/metrics], verbs: [get] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: web, namespace: default }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: 'web:reader' }
subjects: [{ kind: ServiceAccount, name: web }, { kind: Group, apiGroup: rbac.authorization.k8s.io, name: Developers }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: watcher }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: watcher }
subjects: [{ kind: ServiceAccount, name: web, namespace: default }, { kind: User, name: ci@example.com }]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data, namespace: default }
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  volumeMode: Filesystem
  storageClassName: fast
  selector: { matchLabels: { disk: ssd } }
  resources: { requests: { storage: 1Gi } }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: disk }
spec:
  capacity: { storage: 1Gi }
  accessModes: [ReadWriteOncePod]
  persistentVolumeReclaimPolicy: Retain
  local: { path: /mnt/disk }
  nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [{ key: kubernetes.io/hostname, operator: In, values: [node-1] }] }] } }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: fast }
provisioner: csi.example.com
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
parameters: { type: ssd }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: web, namespace: default }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  minReplicas: 2
  maxReplicas: 5
  metrics:
    - { type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 70 } } }
    - { type: Pods, pods: { metric: { name: requests }, target: { type: AverageValue, averageValue: 1k } } }
    - { type: External, external: { metric: { name: queue }, target: { type: Value, value: '30' } } }
  behavior: { scaleDown: { stabilizationWindowSeconds: 300, selectPolicy: Min, policies: [{ type: Percent, value: 50, periodSeconds: 60 }] } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: web, namespace: default }
spec: { minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: { matchLabels: { app: web } } }
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: quota, namespace: default }
spec: { hard: { requests.cpu: '4', limits.memory: 8Gi, services.loadbalancers: 1, count/jobs.batch: 10 } }
---
apiVersion: v1
kind: LimitRange
metadata: { name: limits, namespace: default }
spec:
  limits:
    - { type: Container, min: { cpu: 10m }, defaultRequest: { cpu: 100m }, default: { cpu: 500m }, max: { cpu: 2 } }
    - { type: PersistentVolumeClaim, max: { storage: 100Gi } }
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: { name: high }
value: 1000
preemptionPolicy: Never
description: For what users wait for
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: policy }
webhooks:
  - name: policy.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    timeoutSeconds: 5
    clientConfig: { caBundle: Y2E=, service: { namespace: default, name: policy, path: /check, port: 443 } }
    rules: [{ operations: [CREATE, UPDATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments], scope: Namespaced }]
---
apiVersion: example.com/v1
kind: Widget
metadata: { name: knob, namespace: default, labels: { app: web } }
spec:
  size: 3
  ratio: 0.5
  colour: red
  code: ab-12
  port: http
  until: '2030-01-31T12:00:00Z'
  tags: [round, small]
  parts: [{ name: cap, count: 1 }, { name: stem }]
  notes: { maker: Example }
  extra: { anything: [1, { goes: true }] }
  source: { url: 'https://example.com/knob' }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: san }
spec:
  capacity: { storage: 1Gi }
  accessModes: [ReadWriteOnce]
  iscsi:
    targetPortal: 192.0.2.20:3260
    iqn: iqn.2001-04.com.example:disk1
    initiatorName: eui.0123456789ABCDEF
    lun: 1
    chapAuthSession: true
    secretRef: { name: chap, namespace: default }
