# Queues whose names start with "critical." live on two named nodes.
apiVersion: mirroredqueue.io/v1alpha1
kind: HaPolicy
metadata:
  name: ha-nodes
spec:
  clusterRef:
    name: orders
  name: HA-Nodes
  vhosts: ["/"]
  pattern: '^critical\.'
  priority: 2
  mode: nodes
  nodes: [orders-0, orders-1]
