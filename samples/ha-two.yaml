# Two copies of every queue in the default vhost: the leader and one mirror.
apiVersion: mirroredqueue.io/v1alpha1
kind: HaPolicy
metadata:
  name: ha-two
spec:
  clusterRef:
    name: orders
  name: HA-Two
  vhosts: ["/"]
  pattern: ".*"
  priority: 1
  mode: exactly
  count: 2
  syncMode: automatic
