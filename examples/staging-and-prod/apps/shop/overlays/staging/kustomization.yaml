resources:
  - ../../base
configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - LOG_LEVEL=debug
patches:
  - target: { kind: Ingress }
    patch: |
      - { op: replace, path: /spec/rules/0/host, value: shop.staging.example.com }
