# shellcheck shell=bash
# Picks the local cluster. lab.sh and kind.sh each define cluster_*, image_* and scenario_tools for theirs.

KUBELAB=$PWD/e2e/lab/kubelab

choose_cluster() {
  case ${DEV_CLUSTER:-$(detect_cluster)} in
    lab) source dev.d/lab.sh ;;
    kind) source dev.d/kind.sh ;;
    *) die "DEV_CLUSTER must be kind or lab, not $DEV_CLUSTER" ;;
  esac
  [ ! -d kubectl-mq/bin ] || TOOL_PATH=$PWD/kubectl-mq/bin${TOOL_PATH:+:$TOOL_PATH}
  export PATH=${TOOL_PATH:+$TOOL_PATH:}$PATH
  # Helm lets these override KUBECONFIG, which could aim it at the user's own cluster.
  unset "${!HELM_KUBE@}"
}

detect_cluster() {
  if ! "$KUBELAB" running && docker info >/dev/null 2>&1; then echo kind; else echo lab; fi
}

cmd_up() {
  cluster_up
  say "The cluster is up. To use it: eval \"\$(./dev env)\""
}

cmd_down() { cluster_down; }

cmd_env() {
  printf 'export KUBECONFIG=%q\n' "$KUBECONFIG"
  [ -z "$TOOL_PATH" ] || printf "export PATH=%q:\"\$PATH\"\n" "$TOOL_PATH"
}
