# A cluster with its own broker settings, plugins, size, Service and pod settings.
apiVersion: mirroredqueue.io/v1alpha1
kind: MirroredQueueCluster
metadata:
  name: billing
spec:
  replicas: 3
  config:
    consumer_timeout: 3600000
    log.console.level: warning
  plugins: [rabbitmq_shovel, rabbitmq_shovel_management]
  # The broker's memory alarm follows the limit.
  resources:
    requests: {cpu: 100m, memory: 2Gi}
    limits: {memory: 2Gi}
  storage:
    size: 20Gi
    deleteWithCluster: false
  service:
    name: billing-broker
    type: ClusterIP
    annotations:
      example.com/owner: billing
  pod:
    labels:
      example.com/team: billing
    nodeSelector:
      kubernetes.io/os: linux
    tolerations:
      - {key: dedicated, value: messaging, effect: NoSchedule}
    terminationGracePeriodSeconds: 900
