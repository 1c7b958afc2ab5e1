{{- if .Values.monitoring.alerts -}}
{{- $rules := .Files.Get "monitoring/rules.yaml" | replace "docs/monitoring.md" .Values.monitoring.runbookUrl -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "operator.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "operator.monitoringLabels" . | nindent 4 }}
spec: {{- fromYaml $rules | toYaml | nindent 2 }}
{{- end }}
