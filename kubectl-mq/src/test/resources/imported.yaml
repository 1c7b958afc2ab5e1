---
apiVersion: "mirroredqueue.io/v1alpha1"
kind: "HaPolicy"
metadata:
  name: "orders-ha-two"
spec:
  clusterRef:
    name: "orders"
  name: "ha-two"
  vhosts:
  - "/"
  pattern: "^(?!amq\\.).*"
  applyTo: "all"
  priority: 0
  mode: "exactly"
  count: 2
  syncMode: "manual"
  promoteOnFailure: "when-synced"
  promoteOnShutdown: "when-synced"
  definition:
    message-ttl: 60000
  deletionPolicy: "Delete"
---
apiVersion: "mirroredqueue.io/v1alpha1"
kind: "HaPolicy"
metadata:
  name: "orders-pinned-caf-1cafa31a"
spec:
  clusterRef:
    name: "orders"
  name: "Pinned"
  vhosts:
  - "caf\xe9"
  pattern: ""
  applyTo: "queues"
  priority: -10
  mode: "nodes"
  nodes:
  - "orders-1"
  - "orders-2"
  syncMode: "automatic"
  syncBatchSize: 50
  promoteOnFailure: "always"
  promoteOnShutdown: "when-synced"
  deletionPolicy: "Delete"
