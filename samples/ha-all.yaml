# A copy of every queue on every node, in every vhost, those created later too.
# One policy wins per queue, the one of highest priority, so the other samples override this one.
apiVersion: mirroredqueue.io/v1alpha1
kind: HaPolicy
metadata:
  name: ha-all
spec:
  clusterRef:
    name: orders
  name: HA-All
  vhosts: ["*"]
  pattern: ".*"
  priority: 0
  mode: all
