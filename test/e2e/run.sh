#!/bin/sh
# Runs the end-to-end tier, passing its arguments to jest.
# Argo CD's controller listens on 0.0.0.0 whatever it is told, so everything runs in a network namespace that has only
# the loopback device. There the programs also keep the ports and host names that the manifests give them.
set -eu
cd "$(dirname "$0")/../.."
: "${ARGOSMITH_ARGOCD:?name the argocd program}"

if [ -z "${ARGOSMITH_POD_IP:-}" ]; then
  # An EndpointSlice takes no 127.x address, so pods get one from the range for documentation.
  ARGOSMITH_POD_IP=192.0.2.1 exec unshare --user --map-root-user --net --mount --pid --fork --kill-child --mount-proc sh test/e2e/run.sh "$@"
fi

ip link set lo up
ip address add "$ARGOSMITH_POD_IP/32" dev lo
hosts=$(mktemp)
trap 'rm -f "$hosts"' EXIT
echo '127.0.0.1 localhost git.example.com argocd.example.com argocd-redis argocd-repo-server argocd-dex-server' > "$hosts"
mount --bind "$hosts" /etc/hosts
unset http_proxy https_proxy all_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY
# Memory is cheaper than the time that Go's programs spend collecting garbage.
export GOGC=400
node_modules/.bin/jest --testMatch='**/*.e2e.ts' --testTimeout=600000 --verbose --runInBand "$@"
