# shellcheck shell=bash
# From the sources to the images.

declare -A IMAGE_OF=([operator]=mirrored-queue-operator [node-image]=mirrored-queue-node)
# The operator finds this image under the node image's tag with the series added.
RABBITMQ_4=4.2.5 SERIES_4=4.2

# Skips Maven while both its inputs and its outputs are as its last run here left them.
build_jars() {
  local modules=(operator node-image) sources
  [ ! -d kubectl-mq ] || modules+=(kubectl-mq)
  sources=$(hash_files pom.xml .mvn ./{crds,broker,operator,node-image,kubectl-mq}/{pom.xml,src/main})
  [ "$(cat .dev/built 2>/dev/null)" != "$sources $(hash_jars)" ] || return 0
  need java:default-jdk-headless mvn:maven
  say "Building the jars"
  # A build this short ends before the optimising compiler would pay for itself.
  MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}" \
    mvn -q -B package -DskipTests -Dspotless.check.skip -pl "$(IFS=,; echo "${modules[*]}")" -am >&2
  mkdir -p .dev
  echo "$sources $(hash_jars)" >.dev/built
}

hash_jars() { hash_files ./{operator,node-image,kubectl-mq}/target/{*.jar,lib}; }

# The tag follows what goes into the image, so an unchanged image restarts no pod.
content_tag() {
  echo "dev-$(hash_files "$1"/{Dockerfile,jvm.options,src/main/erlang} "$1"/target/{*.jar,lib})"
}

# load_image CONTEXT TAG [RABBITMQ_VERSION]
load_image() {
  local image=localhost/${IMAGE_OF[$1]}:$2
  image_loaded "$image" && return
  if ! image_built "$image"; then
    say "Building $image"
    image_build "$image" "$1" "${3:-}"
  fi
  say "Loading $image"
  image_load "$image"
}

# push_image REGISTRY CONTEXT TAG [RABBITMQ_VERSION]
push_image() {
  local image=$1/${IMAGE_OF[$2]}:$3
  say "Building and pushing $image"
  image_build "$image" "$2" "${4:-}"
  image_push "$image"
}

cmd_push() {
  local registry='' tag stand_ins=false
  tag=$(sed -n 's/^appVersion: "\(.*\)"/\1/p' "$CHART/Chart.yaml")
  while [ $# -gt 0 ]; do
    case $1 in
      --tag) tag=${2:-}; [ -n "$tag" ] || die "--tag needs a value"; shift ;;
      --stand-in-bases) stand_ins=true ;;
      -*) die "push has no option $1" ;;
      *) [ -z "$registry" ] || die "push takes one registry"; registry=${1%/} ;;
    esac
    shift
  done
  # Without a host, the builders would pick a public registry themselves.
  [[ $registry != *://* && ${registry%%/*} =~ [.:]|^localhost$ ]] ||
    die "push needs a registry's host and path, such as registry.example.com/team"
  $stand_ins || image_use_public_bases
  build_jars
  push_image "$registry" operator "$tag"
  push_image "$registry" node-image "$tag"
  push_image "$registry" node-image "$tag-$SERIES_4" "$RABBITMQ_4"
  cat <<END
To install them:
  helm upgrade --install $RELEASE $CHART --namespace $NAMESPACE --create-namespace \\
    --set image.registry=$registry --set-string image.operatorTag=$tag,image.nodeTag=$tag
END
}
