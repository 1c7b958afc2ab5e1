# Three nodes with 10 GiB each. Clients use the Service `orders` and the Secret `orders-default-user`.
apiVersion: mirroredqueue.io/v1alpha1
kind: MirroredQueueCluster
metadata:
  name: orders
spec: {}
