# shellcheck shell=bash
# Deletes the pod that leads a mirrored queue, then checks the queue's copies and messages.

DEMO_QUEUE=demo
DEMO_MESSAGES=200

cmd_demo() {
  need curl:curl jq:jq
  deploy
  trap close_management EXIT

  show kubectl apply -f samples/cluster.yaml -f samples/ha-all.yaml -f samples/ha-two.yaml -f samples/ha-nodes.yaml
  watch_until all_ready

  open_management orders-0
  say "Publishing $DEMO_MESSAGES messages to the queue '$DEMO_QUEUE'"
  publish_messages
  watch_until queue_restored
  describe_queue

  local leader
  leader=$(queue_state | jq -r '.node | ltrimstr("rabbit@")')
  if [ "$leader" = orders-0 ]; then open_management orders-1; fi
  show kubectl delete pod "$leader"
  watch_until pod_and_queue_restored "$leader"
  describe_queue
  check_messages
  say "The cluster keeps running. Explore it after eval \"\$(./dev env)\", or remove it with ./dev down"
}

show() { printf '\n$ %s\n' "$*"; "$@"; }

# Prints the resources each time that they change, until the given command succeeds.
watch_until() {
  local deadline=$((SECONDS + 300)) started=$SECONDS table shown='' finished=false
  until $finished; do
    [ $SECONDS -lt $deadline ] || die "gave up after 5 minutes; see: kubectl describe mqc orders"
    if "$@"; then finished=true; else sleep 1; fi
    table=$(kubectl get mqc,hap)
    # The last column is the age, which is no news.
    [ "$(awk '{$NF = ""} 1' <<<"$table")" != "$shown" ] || continue
    shown=$(awk '{$NF = ""} 1' <<<"$table")
    printf '\n$ kubectl get mqc,hap    # after %d s\n%s\n' $((SECONDS - started)) "$table"
  done
}

all_ready() {
  kubectl wait --for condition=Ready --timeout 0 mqc/orders hap/{ha-all,ha-two,ha-nodes} >/dev/null 2>&1
}

# HA-Two governs the queue: a leader and one mirror.
queue_restored() {
  queue_state 2>/dev/null | jq -en 'input | .synchronised_slave_nodes | length == 1' >/dev/null 2>&1 && all_ready
}

pod_and_queue_restored() {
  kubectl wait --for condition=Ready --timeout 0 "pod/$1" >/dev/null 2>&1 && queue_restored
}

# Without disable_stats, the answer is up to 5 s old.
queue_state() { management GET "queues/%2F?disable_stats=true" | jq --arg name "$DEMO_QUEUE" '.[] | select(.name == $name)'; }

describe_queue() {
  echo
  queue_state | jq -r '"Queue \(.name): leader \(.node), synchronised mirror \(.synchronised_slave_nodes | join(", "))"'
}

publish_messages() {
  local id
  management PUT "queues/%2F/$DEMO_QUEUE" '{"durable": true}'
  management DELETE "queues/%2F/$DEMO_QUEUE/contents"
  for id in $(seq "$DEMO_MESSAGES"); do
    [ "$(management POST exchanges/%2F/amq.default/publish \
      "{\"routing_key\": \"$DEMO_QUEUE\", \"payload\": \"$id\", \"payload_encoding\": \"string\", \"properties\": {\"delivery_mode\": 2}}")" \
      = '{"routed":true}' ] || die "the broker did not take message $id"
  done
}

check_messages() {
  local found
  found=$(management POST "queues/%2F/$DEMO_QUEUE/get" \
    "{\"count\": $((DEMO_MESSAGES * 2)), \"ackmode\": \"ack_requeue_true\", \"encoding\": \"auto\"}" |
    jq --argjson sent "$DEMO_MESSAGES" '$sent - ([range(1; $sent + 1) | tostring] - map(.payload) | length)')
  [ "$found" = "$DEMO_MESSAGES" ] || die "only $found of $DEMO_MESSAGES messages are left"
  echo "$found of $DEMO_MESSAGES messages are still there."
}

# open_management POD: forwards a free local port to the pod's management API.
open_management() {
  local line
  close_management
  CREDENTIALS=$(kubectl get secret orders-default-user -o json | jq -r '.data | "\(.username | @base64d):\(.password | @base64d)" | @json')
  mkdir -p .dev
  : >.dev/port-forward.log
  kubectl port-forward --address 127.0.0.1 "pod/$1" :15672 >>.dev/port-forward.log 2>&1 &
  FORWARDER=$!
  for _ in $(seq 100); do
    line=$(head -1 .dev/port-forward.log)
    if [[ $line =~ ^Forwarding\ from\ (127\.0\.0\.1:[0-9]+) ]]; then
      MANAGEMENT=http://${BASH_REMATCH[1]}/api
      return
    fi
    sleep 0.1
  done
  die "cannot forward a port to $1: $line"
}

close_management() {
  [ -z "${FORWARDER:-}" ] || kill "$FORWARDER" 2>/dev/null || true
  FORWARDER=
}

# management METHOD PATH [JSON]. The password goes by stdin, to stay out of the process list.
management() {
  curl --silent --show-error --fail --max-time 20 --noproxy '*' --config - --request "$1" \
    --header 'Content-Type: application/json' ${3:+--data "$3"} "$MANAGEMENT/$2" <<<"user = $CREDENTIALS"
}
