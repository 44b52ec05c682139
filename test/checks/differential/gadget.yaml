apiVersion: example.com/v1
kind: Gadget
metadata: { name: lamp, namespace: default }
spec:
  least: 2
  most: 5
  share: 1
  mode: Remote
  namespace: shop
  log-level: 2
  class: fast
  generation: 2
  url: https://example.com:8443/lamp
  address: 192.0.2.0/24
  code: Lamp
  timeout: 1m30s
  storage: 1Gi
  surge: 25%
  zones: [b, a]
  weights: { blue: 60, green: 30 }
  ports:
    - { name: dns, port: 53, protocol: UDP }
    - { name: dns-tcp, port: 53 }
    - { port: 80, protocol: TCP }
