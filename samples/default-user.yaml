# The administrator's login comes from your own Secret. Editing the Secret rotates it.
apiVersion: v1
kind: Secret
metadata:
  name: orders-admin
stringData:
  username: admin
  password: replace-this-sample-password
---
apiVersion: mirroredqueue.io/v1alpha1
kind: MirroredQueueCluster
metadata:
  name: orders
spec:
  defaultUser:
    secretName: orders-admin
