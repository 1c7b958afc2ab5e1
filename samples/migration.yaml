# Plans the move of every classic queue in the default vhost to a quorum queue, and changes nothing.
# Read the plan with `kubectl mq plan orders-to-quorum`, then set execute to true. See docs/migration.md.
apiVersion: mirroredqueue.io/v1alpha1
kind: QueueMigration
metadata:
  name: orders-to-quorum
spec:
  clusterRef:
    name: orders
  vhosts: ["/"]
  pattern: ".*"
  execute: false
