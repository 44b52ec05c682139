apiVersion: v1
kind: ResourceQuota
metadata:
  name: tenant
spec:
  hard:
    pods: '{{ .Values.pods }}'
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: developers
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit }
subjects:
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: '{{ .Values.group }}' }
