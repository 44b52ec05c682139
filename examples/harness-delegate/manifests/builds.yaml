# Where pipelines run their builds. Each object stands before the one that it needs.
apiVersion: v1
kind: Secret
metadata:
  name: builder-token
  namespace: builds
  annotations:
    kubernetes.io/service-account.name: builder
type: kubernetes.io/service-account-token
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: builder
  namespace: builds
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: edit
subjects:
  - kind: ServiceAccount
    name: builder
    namespace: builds
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: builder
  namespace: builds
---
apiVersion: v1
kind: Namespace
metadata:
  name: builds
  labels:
    pod-security.kubernetes.io/enforce: baseline
