# A plain Prometheus rules file, which the chart wraps in a PrometheusRule.
# `max by` drops the labels of the operator's pod, so that an alert keeps its identity in a failover.
groups:
  - name: mirrored-queues
    rules:
      - alert: MirroredQueueClusterUnavailable
        expr: |
          max by (namespace, cluster) (mirroredqueue_cluster_condition{type="Available"}) == 0
          and max by (namespace, cluster) (mirroredqueue_cluster_nodes{state="wanted"}) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "No node of {{ $labels.namespace }}/{{ $labels.cluster }} serves clients"
          runbook_url: docs/monitoring.md#mirroredqueueclusterunavailable
      - alert: MirroredQueuesDown
        expr: max by (namespace, cluster) (mirroredqueue_cluster_queues{state="down"}) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} queues of {{ $labels.namespace }}/{{ $labels.cluster }} have no leader"
          runbook_url: docs/monitoring.md#mirroredqueuesdown
      # The job leaves out RabbitMQ clusters that are not ours.
      - alert: MirroredQueueBrokerAlarm
        expr: |
          max by (namespace, cluster, pod) (
            {__name__=~"rabbitmq_alarms_(memory_used|free_disk_space)_watermark", job="mirrored-queue-brokers"}
          ) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "A memory or disk alarm on {{ $labels.namespace }}/{{ $labels.pod }} blocks publishers"
          runbook_url: docs/monitoring.md#mirroredqueuebrokeralarm
      # Half the default grace period, at whose end a held pod stops regardless.
      - alert: MirroredQueueRestartBlocked
        expr: max by (namespace, cluster, pod) (mirroredqueue_cluster_restart_blocked) == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.pod }} is to stop, but may not"
          runbook_url: docs/monitoring.md#mirroredqueuerestartblocked
      - alert: MirroredQueueNodesMissing
        expr: |
          max by (namespace, cluster) (mirroredqueue_cluster_nodes{state="wanted"})
          - max by (namespace, cluster) (mirroredqueue_cluster_nodes{state="running"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} nodes of {{ $labels.namespace }}/{{ $labels.cluster }} do not run"
          runbook_url: docs/monitoring.md#mirroredqueuenodesmissing
      - alert: MirroredQueuesShort
        expr: max by (namespace, cluster) (mirroredqueue_cluster_queues{state="short"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} queues of {{ $labels.namespace }}/{{ $labels.cluster }} lack a copy"
          runbook_url: docs/monitoring.md#mirroredqueuesshort
      - alert: MirroredQueuesUnsynchronised
        expr: max by (namespace, cluster) (mirroredqueue_cluster_queues{state="unsynchronised"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} queues of {{ $labels.namespace }}/{{ $labels.cluster }} have an unsynchronised mirror"
          runbook_url: docs/monitoring.md#mirroredqueuesunsynchronised
      - alert: MirroredQueueClusterStalled
        expr: max by (namespace, cluster) (mirroredqueue_cluster_condition{type="Stalled"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.cluster }} waits for a person"
          runbook_url: docs/monitoring.md#mirroredqueueclusterstalled
      # For the waits that no other alert names.
      - alert: MirroredQueueClusterNotReady
        expr: max by (namespace, cluster) (mirroredqueue_cluster_condition{type="Ready"}) == 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.namespace }}/{{ $labels.cluster }} has not been Ready for an hour"
          runbook_url: docs/monitoring.md#mirroredqueueclusternotready
      - alert: MirroredQueuePolicyStalled
        expr: max by (namespace, cluster, policy) (mirroredqueue_policy_condition{type="Stalled"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "HaPolicy {{ $labels.namespace }}/{{ $labels.policy }} waits for a person"
          runbook_url: docs/monitoring.md#mirroredqueuepolicystalled
      # One HaPolicy overriding another is normal, so some queue must also be unmirrored.
      - alert: MirroredQueuePolicyShadowed
        expr: |
          max by (namespace, cluster, policy) (mirroredqueue_policy_queues{state="shadowed"}) > 0
          and on (namespace, cluster) mirroredqueue_cluster_queues{state="unmirrored"} > 0
        for: 30m
        labels: {severity: info}
        annotations:
          summary: "HaPolicy {{ $labels.namespace }}/{{ $labels.policy }} loses {{ $value }} queues to other policies"
          runbook_url: docs/monitoring.md#mirroredqueuepolicyshadowed
      - alert: MirroredQueueOperatorDown
        expr: absent(mirroredqueue_operator_leader == 1)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "No replica of the mirrored queue operator leads"
          runbook_url: docs/monitoring.md#mirroredqueueoperatordown
