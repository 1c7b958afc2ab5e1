# shellcheck shell=bash
# The alert rules, and the chart's optional objects. The scenario `monitoring` tries the dashboard.

MONITORING=$CHART/monitoring

render_monitoring() {
  render_chart --set crds.install=false,monitoring.podMonitors=true,monitoring.alerts=true,monitoring.dashboard=true "$@"
}

check_alerts() {
  local report alert link
  report=$(promtool test rules "$MONITORING/rules_test.yaml" 2>&1) || die "$report"
  render_monitoring | query '.[] | select(.kind == "PrometheusRule").spec' >"$SCRATCH/rules.json"
  report=$(promtool check rules "$SCRATCH/rules.json" 2>&1) || die "the PrometheusRule: $report"
  jq --raw-output '.groups[].rules[] | "\(.alert) \(.annotations.runbook_url)"' "$SCRATCH/rules.json" >"$SCRATCH/links"
  expect "the PrometheusRule's alerts" "$(grep -c -- '- alert:' "$MONITORING/rules.yaml")" "$(grep -c . "$SCRATCH/links")"
  while read -r alert link; do
    expect "the link of $alert" "docs/monitoring.md#${alert,,}" "$link"
    grep -qx "### $alert" docs/monitoring.md || die "docs/monitoring.md has no section for $alert"
    grep -q "alertname: $alert\$" "$MONITORING/rules_test.yaml" || die "no test makes $alert fire"
  done <"$SCRATCH/links"
}

check_monitoring_objects() {
  local objects
  objects=$(render_monitoring --set 'watchNamespaces={shop}' \
    --set monitoring.labels.release=metrics,monitoring.runbookUrl=https://example.com/manual)
  expect "objects with monitoring.labels" "ConfigMap PodMonitor PodMonitor PrometheusRule" \
    "$(query 'map(select(.metadata.labels.release == "metrics").kind) | sort | join(" ")' <<<"$objects")"
  expect "the brokers' namespaces" shop "$(query '.[].spec.namespaceSelector.matchNames[]?' <<<"$objects")"
  expect "where the alerts link to" https://example.com/manual \
    "$(query '[.[].spec.groups[]?.rules[].annotations.runbook_url | split("#")[0]] | unique[]' <<<"$objects")"
  expect "the ConfigMap's dashboard" "$(jq . "$MONITORING/dashboard.json" | short_hash)" \
    "$(query '.[] | select(.metadata.labels.grafana_dashboard).data[] | fromjson' <<<"$objects" | short_hash)"
}
