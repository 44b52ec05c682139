language: typescript
app: node bin/argosmith.js synth
# cdk8s deletes its output before it runs the app, so it gets a link that stands in for dist/.
output: .argosmith/cdk8s-output
# The upstream CRDs behind imports/. `npm run imports` regenerates that folder from them.
imports:
  - https://raw.githubusercontent.com/argoproj/argo-cd/v3.5.1/manifests/crds/application-crd.yaml
  - https://raw.githubusercontent.com/argoproj/argo-cd/v3.5.1/manifests/crds/applicationset-crd.yaml
  - https://raw.githubusercontent.com/argoproj/argo-cd/v3.5.1/manifests/crds/appproject-crd.yaml
  - https://raw.githubusercontent.com/traefik/traefik-helm-chart/v41.3.0/traefik/crds/traefik.io_ingressroutes.yaml
  - https://raw.githubusercontent.com/traefik/traefik-helm-chart/v41.3.0/traefik/crds/traefik.io_ingressroutetcps.yaml
  - https://raw.githubusercontent.com/traefik/traefik-helm-chart/v41.3.0/traefik/crds/traefik.io_ingressrouteudps.yaml
  - https://raw.githubusercontent.com/traefik/traefik-helm-chart/v41.3.0/traefik/crds/traefik.io_middlewares.yaml
  - https://raw.githubusercontent.com/traefik/traefik-helm-chart/v41.3.0/traefik/crds/traefik.io_middlewaretcps.yaml
  - https://raw.githubusercontent.com/traefik/traefik-helm-chart/v41.3.0/traefik/crds/traefik.io_serverstransports.yaml
  - https://raw.githubusercontent.com/traefik/traefik-helm-chart/v41.3.0/traefik/crds/traefik.io_serverstransporttcps.yaml
  - https://raw.githubusercontent.com/traefik/traefik-helm-chart/v41.3.0/traefik/crds/traefik.io_tlsoptions.yaml
  - https://raw.githubusercontent.com/traefik/traefik-helm-chart/v41.3.0/traefik/crds/traefik.io_tlsstores.yaml
  - https://raw.githubusercontent.com/traefik/traefik-helm-chart/v41.3.0/traefik/crds/traefik.io_traefikservices.yaml
  - https://raw.githubusercontent.com/cilium/cilium/33beb46c3999/pkg/k8s/apis/cilium.io/client/crds/v2/ciliumloadbalancerippools.yaml
  - https://raw.githubusercontent.com/cilium/cilium/02d44b9dabe5/pkg/k8s/apis/cilium.io/client/crds/v2alpha1/ciliuml2announcementpolicies.yaml
  - https://raw.githubusercontent.com/cert-manager/cert-manager/v1.21.1/deploy/crds/cert-manager.io_certificates.yaml
  - https://raw.githubusercontent.com/cert-manager/cert-manager/v1.21.1/deploy/crds/cert-manager.io_clusterissuers.yaml
  - https://raw.githubusercontent.com/cert-manager/cert-manager/v1.21.1/deploy/crds/cert-manager.io_issuers.yaml
  - https://raw.githubusercontent.com/istio/istio/1.30.3/manifests/charts/base/files/crd-all.gen.yaml
  - https://raw.githubusercontent.com/kiali/kiali-operator/v2.29.0/crd-docs/crd/kiali.io_kialis.yaml
  - https://raw.githubusercontent.com/kubernetes-sigs/gateway-api/v1.6.1/config/crd/standard/gateway.networking.k8s.io_gatewayclasses.yaml
  - https://raw.githubusercontent.com/kubernetes-sigs/gateway-api/v1.6.1/config/crd/standard/gateway.networking.k8s.io_gateways.yaml
  - https://raw.githubusercontent.com/kubernetes-sigs/gateway-api/v1.6.1/config/crd/standard/gateway.networking.k8s.io_grpcroutes.yaml
  - https://raw.githubusercontent.com/kubernetes-sigs/gateway-api/v1.6.1/config/crd/standard/gateway.networking.k8s.io_httproutes.yaml
  - https://raw.githubusercontent.com/kubernetes-sigs/gateway-api/v1.6.1/config/crd/standard/gateway.networking.k8s.io_referencegrants.yaml
  - https://raw.githubusercontent.com/bitnami-labs/sealed-secrets/v0.36.6/helm/sealed-secrets/crds/bitnami.com_sealedsecrets.yaml
  - https://raw.githubusercontent.com/cert-manager/trust-manager/v0.24.0/deploy/crds/trust.cert-manager.io_bundles.yaml
  - https://raw.githubusercontent.com/external-secrets/external-secrets/v2.9.0/config/crds/bases/external-secrets.io_externalsecrets.yaml
  - https://raw.githubusercontent.com/external-secrets/external-secrets/v2.9.0/config/crds/bases/external-secrets.io_clusterexternalsecrets.yaml
  - https://raw.githubusercontent.com/external-secrets/external-secrets/v2.9.0/config/crds/bases/external-secrets.io_secretstores.yaml
  - https://raw.githubusercontent.com/external-secrets/external-secrets/v2.9.0/config/crds/bases/external-secrets.io_clustersecretstores.yaml
