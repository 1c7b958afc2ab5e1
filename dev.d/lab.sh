# shellcheck shell=bash
# The cluster and the image builder where no Docker engine runs: e2e/lab and buildah.

LAB_TOOLS=${KUBELAB_TOOLS:-/opt/kubelab}
TOOL_PATH=$LAB_TOOLS/k8s/bin
export KUBELAB KUBELAB_STATE=${KUBELAB_STATE:-/var/lib/kubelab}
export KUBECONFIG=$KUBELAB_STATE/kubeconfig

# A store of its own, so that a stand-in base never passes for the public image elsewhere.
STORE=$LAB_TOOLS/build STORE_RUN=/run/kubelab-build
BUILDAH=(buildah --root "$STORE" --runroot "$STORE_RUN")
STAND_IN_BASES=true

cluster_tools() {
  hash kubectl helm 2>/dev/null || "$KUBELAB" install >&2
}

scenario_tools() { need prometheus:prometheus; }

cluster_up() {
  [ "$EUID" = 0 ] || die "no Docker engine answers, and the lab needs root: start Docker, or use sudo"
  if "$KUBELAB" running; then
    "$KUBELAB" mend
  else
    say "Starting the lab"
    "$KUBELAB" up 3 >/dev/null
  fi
}

cluster_down() { "$KUBELAB" down; }

image_use_public_bases() { BUILDAH=(buildah) STAND_IN_BASES=false; }

image_built() { "${BUILDAH[@]}" inspect --type image "$1" >/dev/null 2>&1; }

# image_build NAME CONTEXT [RABBITMQ_VERSION]
image_build() {
  local base pull=--pull version=${3:-$(sed -n 's/^ARG RABBITMQ=//p' "$2/Dockerfile")}
  need buildah:buildah
  if $STAND_IN_BASES; then
    pull=--pull-never
    while read -r base; do add_stand_in "${base/\$\{RABBITMQ\}/$version}"; done < <(awk '$1 == "FROM" {print $2}' "$2/Dockerfile")
  fi
  "${BUILDAH[@]}" build --quiet "$pull" --isolation chroot --layers ${3:+--build-arg "RABBITMQ=$3"} --tag "$1" "$2" >/dev/null
}

add_stand_in() {
  local archive
  image_built "$1" && return
  say "Building a stand-in for $1"
  "$KUBELAB" install </dev/null >&2
  archive=$(e2e/lab/base-images "${1#docker.io/library/}" </dev/null)
  "${BUILDAH[@]}" pull --quiet "docker-archive:$archive" >/dev/null
}

image_loaded() { "$KUBELAB" has "$1"; }

# The layout keeps the layers of earlier builds, so only new ones are written. `buildah push`
# would compress them all again each time.
image_load() {
  local driver
  need skopeo:skopeo
  driver=$("${BUILDAH[@]}" info --format '{{.store.GraphDriverName}}')
  skopeo copy --quiet --dest-oci-accept-uncompressed-layers \
    "containers-storage:[$driver@$STORE+$STORE_RUN]$1" "oci:$KUBELAB_STATE/images:$1"
  "$KUBELAB" load-layout "$KUBELAB_STATE/images" "$1"
}

# The lab's nodes can pull nothing.
image_load_public() {
  image_loaded "$1" && return
  need buildah:buildah
  add_stand_in "$1"
  image_load "$1"
}

image_push() {
  local options=()
  # As Docker does, allow plain HTTP to a registry on this machine.
  [[ ! $1 =~ ^(localhost|127\.0\.0\.1)[:/] ]] || options+=(--tls-verify=false)
  "${BUILDAH[@]}" push --quiet "${options[@]}" "$1" "docker://$1"
}
