# shellcheck shell=bash
# The checks that need neither Maven nor a cluster.

cmd_check() {
  need shellcheck:shellcheck lua5.1:lua5.1 jq:jq promtool:prometheus
  cluster_tools
  SCRATCH=$(mktemp -d)
  trap 'rm -rf "$SCRATCH"' EXIT
  local check
  for check in scripts chart packaged_chart manifests overlay alerts monitoring_objects argocd_health; do
    say "Checking: ${check//_/ }"
    "check_$check"
  done
}

# expect WHAT WANTED ACTUAL
expect() { [ "$2" = "$3" ] || die "$1: expected '$2', found '$3'"; }

# query JQ_FILTER: runs it over the list of the objects on stdin.
query() { kubectl patch --local --filename - --type merge --patch '{}' --output json | jq --slurp --raw-output "$1"; }

check_scripts() {
  local scripts
  # dev.d/ is checked through ./dev, which sources it.
  mapfile -t scripts < <(git grep --untracked -lE '^#!.*[/ ](ba)?sh$' -- ':!*.md' ':!*.java')
  shellcheck --external-sources --check-sourced "${scripts[@]}"
}

check_chart() {
  local everywhere listed value
  quiet_helm lint --strict --quiet "$CHART"
  everywhere=$(render_chart)
  listed=$(render_chart --set 'watchNamespaces={shop,billing}')
  expect "a second rendering" "$(short_hash <<<"$everywhere")" "$(render_chart | short_hash)"
  expect "wildcards or exec in RBAC" "" \
    "$(query '.[].rules[]? | .. | strings | select(test("\\*|/exec"))' <<<"$everywhere"$'\n'"$listed")"
  expect "roles with listed namespaces" "Role:billing Role:$NAMESPACE Role:shop" \
    "$(query 'map(select(.rules) | "\(.kind):\(.metadata.namespace)") | sort | join(" ")' <<<"$listed")"
  expect "images under image.registry" "example.com/a/mirrored-queue-operator:1 example.com/a/mirrored-queue-node:2" \
    "$(render_chart --set-string image.registry=example.com/a,image.operatorTag=1,image.nodeTag=2 | images_in)"
  for value in replica=1 logFormat=xml image.registry=https://example.com watchNamespaces=shop monitoring.alert=true; do
    if render_chart --set "$value" >/dev/null 2>&1; then die "the values schema lets $value through"; fi
  done
}

images_in() {
  query '.[] | select(.kind == "Deployment").spec.template.spec.containers[0]
    | "\(.image) \(.env[] | select(.name == "NODE_IMAGE").value)"'
}

check_packaged_chart() {
  local crds=(crds/*.mirroredqueue.io-v1.yml)
  quiet_helm package "$CHART" --destination "$SCRATCH" >/dev/null
  expect "the package's files from crds/" "${crds[*]}" \
    "$(tar -tf "$SCRATCH"/*.tgz | sed -n 's|.*/crd-sources/|crds/|p' | sort | xargs)"
  expect "the package's rendering" "$(render_chart | short_hash)" \
    "$(CHART=$(echo "$SCRATCH"/*.tgz) render_chart | short_hash)"
}

check_manifests() {
  local file
  render_manifests "$SCRATCH"
  for file in crds.yaml operator.yaml; do
    diff -u "deploy/$file" "$SCRATCH/$file" >&2 || die "deploy/$file is stale: run ./dev manifest"
  done
}

check_overlay() {
  expect "the overlay's images" \
    "registry.example.com/team/mirrored-queue-operator:0.1.0 registry.example.com/team/mirrored-queue-node:0.1.0" \
    "$(kubectl kustomize samples/kustomize | images_in)"
}

check_argocd_health() {
  local kind
  for kind in MirroredQueueCluster HaPolicy QueueMigration; do
    query ".[0].data[\"resource.customizations.health.mirroredqueue.io_$kind\"]" \
      <samples/argocd/argocd-cm.yaml >"$SCRATCH/health.lua"
    lua5.1 samples/argocd/health_test.lua "$SCRATCH/health.lua"
  done
}
