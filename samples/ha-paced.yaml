# For deep queues. A queue is blocked while it syncs, so the operator syncs a few at a time
# (the cluster's sync.maxConcurrent), least-protected first.
apiVersion: mirroredqueue.io/v1alpha1
kind: HaPolicy
metadata:
  name: ha-paced
spec:
  clusterRef:
    name: orders
  vhosts: ["/"]
  pattern: '^bulk\.'
  priority: 3
  mode: exactly
  count: 2
  syncMode: paced
  syncBatchSize: 4096
  # Only the winning policy applies to a queue, so its other keys belong here too.
  definition:
    message-ttl: 86400000
