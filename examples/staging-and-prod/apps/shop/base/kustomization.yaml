resources:
  - shop.yaml
configMapGenerator:
  - name: settings
    literals:
      - LOG_LEVEL=info
