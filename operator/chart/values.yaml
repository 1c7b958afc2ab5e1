image:
  # Holds mirrored-queue-operator and mirrored-queue-node. `./dev push REGISTRY` puts them there.
  registry: localhost
  # Both default to the chart's appVersion. A new nodeTag restarts the brokers, one at a time.
  operatorTag: ""
  nodeTag: ""
  pullPolicy: IfNotPresent

# For the operator's pods. A cluster names its own in spec.pod.imagePullSecrets.
imagePullSecrets: []

# Empty: every namespace, with a ClusterRole. Listed: only these, with a Role in each.
watchNamespaces: []

# One pod leads and the others stand by.
replicas: 2

crds:
  # Installs and upgrades the CRDs. Uninstalling the chart never deletes them.
  install: true

# text or json
logFormat: text

monitoring:
  # These two need the Prometheus operator's CRDs.
  podMonitors: false
  alerts: false
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: false
  # Added to all of them, for the selectors of your Prometheus and Grafana.
  labels: {}
  # Where your on-call engineers read docs/monitoring.md. Each alert links to a section of it.
  runbookUrl: docs/monitoring.md

resources:
  requests:
    cpu: 50m
    memory: 256Mi
  limits:
    memory: 256Mi

podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""

podSecurityContext:
  runAsNonRoot: true
  # Any id works. Set both to null where the platform assigns them, as OpenShift does.
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile:
    type: RuntimeDefault
