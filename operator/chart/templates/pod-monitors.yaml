{{- if .Values.monitoring.podMonitors -}}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "operator.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "operator.monitoringLabels" . | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "operator.selector" . | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      # A series names the namespace and pod that it is about, which are not the operator's.
      honorLabels: true
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: mirrored-queue-brokers
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "operator.monitoringLabels" . | nindent 4 }}
spec:
  namespaceSelector:
    {{- with .Values.watchNamespaces }}
    matchNames: {{ toJson . }}
    {{- else }}
    any: true
    {{- end }}
  selector:
    matchExpressions:
      - {key: mirroredqueue.io/cluster, operator: Exists}
  podMetricsEndpoints:
    - port: prometheus
      relabelings:
        - action: replace
          sourceLabels: [__meta_kubernetes_pod_label_mirroredqueue_io_cluster]
          targetLabel: cluster
        - action: replace
          replacement: mirrored-queue-brokers
          targetLabel: job
{{- end }}
