# AMQP on 5671 and management on 15671, beside the plain ports. The cluster waits for the Secret:
#   kubectl create secret tls orders-tls --cert tls.crt --key tls.key
apiVersion: mirroredqueue.io/v1alpha1
kind: MirroredQueueCluster
metadata:
  name: orders
spec:
  tls:
    secretName: orders-tls
    clientCertificates: None # Optional or Required check them against the Secret's ca.crt
    closePlainPorts: false
