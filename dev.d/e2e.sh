# shellcheck shell=bash
# Runs e2e/ against freshly loaded images.

cmd_bench() {
  [[ $# -gt 0 && $1 != -* ]] || set -- recovery "$@"
  cmd_e2e "bench-$1" "${@:2}"
}

cmd_e2e() {
  local properties=()
  if [[ $# -gt 0 && $1 != -* ]]; then
    properties+=("-De2e.scenario=$1")
    shift
  fi
  while [ $# -gt 0 ]; do
    case $1 in
      --?*=*) properties+=("-De2e.${1#--}"); shift ;;
      --?*)
        [[ $# -gt 1 && $2 != --* ]] || die "$1 needs a value"
        properties+=("-De2e.${1#--}=$2")
        shift 2
        ;;
      *) die "e2e takes one scenario and then --OPTION VALUE pairs, not $1" ;;
    esac
  done
  need git:git openssl:openssl
  scenario_tools
  cmd_load
  image_load_public "docker.io/library/$(awk '$1 == "image:" {print $2; exit}' e2e/baseline/statefulset.yaml)"
  mvn --batch-mode --no-transfer-progress -pl e2e verify -Pe2e "${properties[@]}"
}
