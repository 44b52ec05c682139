resources:
  - ../../base
  - disruption-budget.yaml
replicas:
  - { name: shop, count: 3 }
