apiVersion: mirroredqueue.io/v1alpha1
kind: MirroredQueueCluster
metadata:
  name: orders
  # The two ways in which Argo CD marks what it may prune.
  labels:
    app.kubernetes.io/instance: shop
  annotations:
    argocd.argoproj.io/tracking-id: shop:mirroredqueue.io/MirroredQueueCluster:shop/orders
spec:
  definitions:
    - configMapKeyRef: {name: orders-definitions, key: definitions.json}
