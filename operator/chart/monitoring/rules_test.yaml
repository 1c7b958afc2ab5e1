# For `promtool test rules`. Series have one value a minute.
rule_files: [rules.yaml]
tests:
  - name: a cluster scaled to zero is not unavailable
    interval: 1m
    input_series:
      - series: mirroredqueue_cluster_condition{namespace="shop", cluster="orders", type="Available"}
        values: 0x40
      - series: mirroredqueue_cluster_nodes{namespace="shop", cluster="orders", state="wanted"}
        values: 3x40
      - series: mirroredqueue_cluster_condition{namespace="shop", cluster="stopped", type="Available"}
        values: 0x40
      - series: mirroredqueue_cluster_nodes{namespace="shop", cluster="stopped", state="wanted"}
        values: 0x40
      - series: mirroredqueue_cluster_condition{namespace="shop", cluster="well", type="Available"}
        values: 1x40
      - series: mirroredqueue_cluster_nodes{namespace="shop", cluster="well", state="wanted"}
        values: 3x40
    alert_rule_test:
      - {alertname: MirroredQueueClusterUnavailable, eval_time: 2m}
      - alertname: MirroredQueueClusterUnavailable
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: shop, cluster: orders}
            exp_annotations:
              summary: No node of shop/orders serves clients
              runbook_url: docs/monitoring.md#mirroredqueueclusterunavailable

  - name: a failover of the operator does not restart the wait
    interval: 1m
    input_series:
      - series: mirroredqueue_cluster_queues{namespace="shop", cluster="orders", state="down", pod="operator-a"}
        values: 2 stale
      - series: mirroredqueue_cluster_queues{namespace="shop", cluster="orders", state="down", pod="operator-b"}
        values: _ 2x40
      - series: mirroredqueue_cluster_queues{namespace="shop", cluster="well", state="down"}
        values: 0x40
      - series: mirroredqueue_cluster_queues{namespace="shop", cluster="well", state="mirrored"}
        values: 9x40
    alert_rule_test:
      - {alertname: MirroredQueuesDown, eval_time: 1m}
      - alertname: MirroredQueuesDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: shop, cluster: orders}
            exp_annotations:
              summary: 2 queues of shop/orders have no leader
              runbook_url: docs/monitoring.md#mirroredqueuesdown

  - name: either alarm counts, on our brokers only
    interval: 1m
    input_series:
      - series: rabbitmq_alarms_memory_used_watermark{namespace="shop", cluster="orders", pod="orders-0", job="mirrored-queue-brokers"}
        values: 1x40
      - series: rabbitmq_alarms_free_disk_space_watermark{namespace="shop", cluster="orders", pod="orders-0", job="mirrored-queue-brokers"}
        values: 0x40
      - series: rabbitmq_alarms_free_disk_space_watermark{namespace="shop", cluster="orders", pod="orders-1", job="mirrored-queue-brokers"}
        values: 1x40
      - series: rabbitmq_alarms_memory_used_watermark{namespace="shop", cluster="orders", pod="orders-2", job="mirrored-queue-brokers"}
        values: 0x40
      - series: rabbitmq_alarms_memory_used_watermark{namespace="shop", pod="other-0", job="other"}
        values: 1x40
    alert_rule_test:
      - {alertname: MirroredQueueBrokerAlarm, eval_time: 1m}
      - alertname: MirroredQueueBrokerAlarm
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: shop, cluster: orders, pod: orders-0}
            exp_annotations:
              summary: A memory or disk alarm on shop/orders-0 blocks publishers
              runbook_url: docs/monitoring.md#mirroredqueuebrokeralarm
          - exp_labels: {severity: critical, namespace: shop, cluster: orders, pod: orders-1}
            exp_annotations:
              summary: A memory or disk alarm on shop/orders-1 blocks publishers
              runbook_url: docs/monitoring.md#mirroredqueuebrokeralarm

  - name: the short waits of a roll do not add up
    interval: 1m
    input_series:
      - series: mirroredqueue_cluster_restart_blocked{namespace="shop", cluster="orders", pod="orders-1"}
        values: 1x40
      - series: mirroredqueue_cluster_restart_blocked{namespace="shop", cluster="rolling", pod="rolling-2"}
        values: 1x2 stale
      - series: mirroredqueue_cluster_restart_blocked{namespace="shop", cluster="rolling", pod="rolling-1"}
        values: _x3 1x2 stale
    alert_rule_test:
      - {alertname: MirroredQueueRestartBlocked, eval_time: 4m}
      - alertname: MirroredQueueRestartBlocked
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: shop, cluster: orders, pod: orders-1}
            exp_annotations:
              summary: shop/orders-1 is to stop, but may not
              runbook_url: docs/monitoring.md#mirroredqueuerestartblocked

  - name: a cluster that is shrinking misses no node
    interval: 1m
    input_series:
      - series: mirroredqueue_cluster_nodes{namespace="shop", cluster="orders", state="wanted"}
        values: 5x40
      - series: mirroredqueue_cluster_nodes{namespace="shop", cluster="orders", state="running"}
        values: 3x40
      - series: mirroredqueue_cluster_nodes{namespace="shop", cluster="shrinking", state="wanted"}
        values: 3x40
      - series: mirroredqueue_cluster_nodes{namespace="shop", cluster="shrinking", state="running"}
        values: 4x2 3x40
    alert_rule_test:
      - {alertname: MirroredQueueNodesMissing, eval_time: 9m}
      - alertname: MirroredQueueNodesMissing
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, cluster: orders}
            exp_annotations:
              summary: 2 nodes of shop/orders do not run
              runbook_url: docs/monitoring.md#mirroredqueuenodesmissing

  - name: queues that stay short
    interval: 1m
    input_series:
      - series: mirroredqueue_cluster_queues{namespace="shop", cluster="orders", state="short"}
        values: 2x40
      - series: mirroredqueue_cluster_queues{namespace="shop", cluster="well", state="short"}
        values: 0x40
      - series: mirroredqueue_cluster_queues{namespace="shop", cluster="well", state="mirrored"}
        values: 9x40
    alert_rule_test:
      - {alertname: MirroredQueuesShort, eval_time: 9m}
      - alertname: MirroredQueuesShort
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, cluster: orders}
            exp_annotations:
              summary: 2 queues of shop/orders lack a copy
              runbook_url: docs/monitoring.md#mirroredqueuesshort

  - name: queues that stay unsynchronised
    interval: 1m
    input_series:
      - series: mirroredqueue_cluster_queues{namespace="shop", cluster="orders", state="unsynchronised"}
        values: 2x40
      - series: mirroredqueue_cluster_queues{namespace="shop", cluster="well", state="unsynchronised"}
        values: 0x40
      - series: mirroredqueue_cluster_queues{namespace="shop", cluster="well", state="mirrored"}
        values: 9x40
    alert_rule_test:
      - {alertname: MirroredQueuesUnsynchronised, eval_time: 29m}
      - alertname: MirroredQueuesUnsynchronised
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, cluster: orders}
            exp_annotations:
              summary: 2 queues of shop/orders have an unsynchronised mirror
              runbook_url: docs/monitoring.md#mirroredqueuesunsynchronised

  - name: a stalled cluster
    interval: 1m
    input_series:
      - series: mirroredqueue_cluster_condition{namespace="shop", cluster="orders", type="Stalled"}
        values: 1x40
      - series: mirroredqueue_cluster_condition{namespace="shop", cluster="well", type="Stalled"}
        values: 0x40
      - series: mirroredqueue_cluster_condition{namespace="shop", cluster="well", type="Ready"}
        values: 1x40
    alert_rule_test:
      - {alertname: MirroredQueueClusterStalled, eval_time: 4m}
      - alertname: MirroredQueueClusterStalled
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, cluster: orders}
            exp_annotations:
              summary: shop/orders waits for a person
              runbook_url: docs/monitoring.md#mirroredqueueclusterstalled

  - name: being Ready once starts the hour again
    interval: 1m
    input_series:
      - series: mirroredqueue_cluster_condition{namespace="shop", cluster="orders", type="Ready"}
        values: 0x60
      - series: mirroredqueue_cluster_condition{namespace="shop", cluster="busy", type="Ready"}
        values: 0x30 1 0x30
    alert_rule_test:
      - {alertname: MirroredQueueClusterNotReady, eval_time: 59m}
      - alertname: MirroredQueueClusterNotReady
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, cluster: orders}
            exp_annotations:
              summary: shop/orders has not been Ready for an hour
              runbook_url: docs/monitoring.md#mirroredqueueclusternotready

  - name: a stalled policy
    interval: 1m
    input_series:
      - series: mirroredqueue_policy_condition{namespace="shop", cluster="orders", policy="two", type="Stalled"}
        values: 1x40
      - series: mirroredqueue_policy_condition{namespace="shop", cluster="orders", policy="well", type="Stalled"}
        values: 0x40
      - series: mirroredqueue_policy_condition{namespace="shop", cluster="orders", policy="well", type="Ready"}
        values: 1x40
    alert_rule_test:
      - {alertname: MirroredQueuePolicyStalled, eval_time: 4m}
      - alertname: MirroredQueuePolicyStalled
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: shop, cluster: orders, policy: two}
            exp_annotations:
              summary: HaPolicy shop/two waits for a person
              runbook_url: docs/monitoring.md#mirroredqueuepolicystalled

  - name: losing queues matters only where some are unmirrored
    interval: 1m
    input_series:
      - series: mirroredqueue_policy_queues{namespace="shop", cluster="orders", policy="two", state="shadowed"}
        values: 4x40
      - series: mirroredqueue_policy_queues{namespace="shop", cluster="orders", policy="winner", state="shadowed"}
        values: 0x40
      - series: mirroredqueue_policy_queues{namespace="shop", cluster="well", policy="all", state="shadowed"}
        values: 4x40
      - series: mirroredqueue_cluster_queues{namespace="shop", cluster="orders", state="unmirrored"}
        values: 2x40
      - series: mirroredqueue_cluster_queues{namespace="shop", cluster="well", state="unmirrored"}
        values: 0x40
      - series: mirroredqueue_cluster_queues{namespace="shop", cluster="well", state="mirrored"}
        values: 9x40
    alert_rule_test:
      - {alertname: MirroredQueuePolicyShadowed, eval_time: 29m}
      - alertname: MirroredQueuePolicyShadowed
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: info, namespace: shop, cluster: orders, policy: two}
            exp_annotations:
              summary: HaPolicy shop/two loses 4 queues to other policies
              runbook_url: docs/monitoring.md#mirroredqueuepolicyshadowed

  - name: a standby alone does not count
    interval: 1m
    input_series:
      - series: mirroredqueue_operator_leader{pod="operator-a"}
        values: 1x9 stale
      - series: mirroredqueue_operator_leader{pod="operator-b"}
        values: 0x40
    alert_rule_test:
      - {alertname: MirroredQueueOperatorDown, eval_time: 14m}
      - alertname: MirroredQueueOperatorDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: No replica of the mirrored queue operator leads
              runbook_url: docs/monitoring.md#mirroredqueueoperatordown
