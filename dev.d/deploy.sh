# shellcheck shell=bash
# The chart: into the local cluster, and into deploy/.

CHART=operator/chart
RELEASE=mirrored-queue-operator
NAMESPACE=mirrored-queue-system

cmd_load() {
  deploy
  load_image node-image "$(content_tag node-image)-$SERIES_4" "$RABBITMQ_4"
}

deploy() {
  local operator_tag node_tag
  cluster_up
  build_jars
  operator_tag=$(content_tag operator)
  node_tag=$(content_tag node-image)
  load_image operator "$operator_tag"
  load_image node-image "$node_tag"
  install_chart --set replicas=1 --set-string "image.operatorTag=$operator_tag,image.nodeTag=$node_tag"
  await_operator
  say "The operator runs: operator $operator_tag, node $node_tag"
}

install_chart() {
  local options=(--namespace "$NAMESPACE" --create-namespace --history-max 3)
  # Helm 4 applies on the server, and would refuse to undo a `kubectl scale` or `kubectl edit`.
  [[ $(helm version --short) = v3* ]] || options+=(--force-conflicts)
  quiet_helm upgrade --install "$RELEASE" "$CHART" "${options[@]}" "$@" >/dev/null
}

# Helm remarks on the chart's link to crds/ each time that it reads it.
quiet_helm() { { helm "$@" 2>&1 >&3 | sed '/found symbolic link/d' >&2; } 3>&1; }

await_operator() {
  local kubectl=(kubectl --namespace "$NAMESPACE") pods=app.kubernetes.io/name=$RELEASE leaving
  if ! "${kubectl[@]}" rollout status "deployment/$RELEASE" --timeout 90s >/dev/null; then
    "${kubectl[@]}" get pods >&2
    "${kubectl[@]}" logs --selector "$pods" --prefix --tail 30 >&2 || true
    die "the operator did not become ready"
  fi
  # A rollout counts as done while the old pod may still lead.
  for _ in $(seq 200); do
    leaving=$("${kubectl[@]}" get pods --selector "$pods" -o 'jsonpath={.items[*].metadata.deletionTimestamp}')
    [ -n "$leaving" ] || return 0
    sleep 0.3
  done
  die "the previous operator pod has not stopped"
}

cmd_manifest() {
  cluster_tools
  render_manifests deploy
}

# Two files, so that deleting the operator's does not delete the CRDs and every cluster with them.
render_manifests() {
  local header="# Rendered from $CHART by \`./dev manifest\`. Do not edit." crds operator
  crds=$(render_chart --show-only templates/crds.yaml)
  operator=$(render_chart --set crds.install=false)
  printf '%s\n' "$header" "$crds" >"$1/crds.yaml"
  printf '%s\n' "$header" 'apiVersion: v1' 'kind: Namespace' 'metadata:' "  name: $NAMESPACE" "$operator" >"$1/operator.yaml"
}

render_chart() { quiet_helm template "$RELEASE" "$CHART" --namespace "$NAMESPACE" "$@" | sed '/^# Source: /d'; }
