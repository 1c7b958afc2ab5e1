apiVersion: mirroredqueue.io/v1alpha1
kind: HaPolicy
metadata:
  name: two
spec:
  clusterRef: {name: orders}
  vhosts: [shop]
  pattern: ".*"
  mode: exactly
  count: 2
