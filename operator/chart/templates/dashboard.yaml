{{- if .Values.monitoring.dashboard -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "operator.name" . }}-dashboard
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (include "operator.monitoringLabels" . | fromYaml) (dict "grafana_dashboard" "1") | toYaml | nindent 4 }}
data:
  mirrored-queues.json: | {{- .Files.Get "monitoring/dashboard.json" | trim | nindent 4 }}
{{- end }}
