# shellcheck shell=bash
# The cluster and the image builder where a Docker engine runs.

KIND_CLUSTER=mirrored-queue
TOOL_PATH=
export KUBECONFIG=$PWD/.dev/kubeconfig

cluster_tools() { need kubectl helm; }

scenario_tools() { :; } # The scenario that runs Prometheus needs the lab.

cluster_up() {
  need kind kubectl helm
  mkdir -p .dev
  if kind get clusters 2>/dev/null | grep -x "$KIND_CLUSTER" >/dev/null; then
    kind export kubeconfig --quiet --name "$KIND_CLUSTER" --kubeconfig "$KUBECONFIG"
  else
    kind create cluster --name "$KIND_CLUSTER" --kubeconfig "$KUBECONFIG" --config dev.d/kind.yaml --wait 5m
  fi
}

cluster_down() {
  need kind
  kind delete cluster --name "$KIND_CLUSTER" --kubeconfig "$KUBECONFIG"
}

image_use_public_bases() { :; } # Docker never builds on the stand-ins.

image_built() { docker image inspect "$1" >/dev/null 2>&1; }

# image_build NAME CONTEXT [RABBITMQ_VERSION]
image_build() { docker build --quiet ${3:+--build-arg "RABBITMQ=$3"} --tag "$1" "$2" >/dev/null; }

image_loaded() {
  local node
  for node in $(kind get nodes --name "$KIND_CLUSTER"); do
    docker exec "$node" crictl inspecti "$1" >/dev/null 2>&1 || return 1
  done
}

image_load() { kind load docker-image --quiet --name "$KIND_CLUSTER" "$1"; }

image_load_public() { :; } # The nodes pull it.

image_push() { docker push --quiet "$1" >/dev/null; }
