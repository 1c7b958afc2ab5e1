{{/* Not the release's name: two operators over the same namespaces must clash at install. */}}
{{- define "operator.name" -}}
mirrored-queue-operator
{{- end }}

{{- define "operator.selector" -}}
app.kubernetes.io/name: {{ include "operator.name" . }}
{{- end }}

{{- define "operator.labels" -}}
{{ include "operator.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{- define "operator.monitoringLabels" -}}
{{ merge (include "operator.labels" . | fromYaml) (.Values.monitoring.labels | default dict) | toYaml }}
{{- end }}

{{- define "operator.subjects" -}}
- kind: ServiceAccount
  name: {{ include "operator.name" . }}
  namespace: {{ .Release.Namespace | quote }}
{{- end }}

{{/* What the operator may do in each namespace that it watches. */}}
{{- define "operator.rules" -}}
- apiGroups: [mirroredqueue.io]
  resources: [mirroredqueueclusters, hapolicies, queuemigrations]
  verbs: [get, list, watch]
- apiGroups: [mirroredqueue.io]
  resources: [mirroredqueueclusters/status, hapolicies/status, queuemigrations/status]
  verbs: [patch]
# Changing an object's owner references takes the right to delete it.
- apiGroups: [""]
  resources: [services, secrets]
  verbs: [get, list, watch, create, update, delete]
- apiGroups: [apps]
  resources: [statefulsets]
  verbs: [get, list, watch, create, update, delete]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [get, list, watch, create, update, delete]
- apiGroups: [networking.k8s.io]
  resources: [networkpolicies]
  verbs: [get, list, watch, create, update, delete]
- apiGroups: [""]
  resources: [configmaps]
  verbs: [get]
# The operator restarts a broker by deleting its pod.
- apiGroups: [""]
  resources: [pods]
  verbs: [get, list, watch, delete]
- apiGroups: [""]
  # The operator never deletes a claim. Kubernetes asks for the verb to set a claim's owner, which
  # storage.deleteWithCluster does.
  resources: [persistentvolumeclaims]
  verbs: [get, list, watch, patch, delete]
- apiGroups: [""]
  resources: [events]
  verbs: [create]
{{- end }}
