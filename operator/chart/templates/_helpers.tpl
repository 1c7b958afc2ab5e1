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

{{- define "operator.subjects" -}}
- kind: ServiceAccount
  name: {{ include "operator.name" . }}
  namespace: {{ .Release.Namespace | quote }}
{{- end }}

{{/* What the operator may do in each namespace that it watches. */}}
{{- define "operator.rules" -}}
- apiGroups: [mirroredqueue.io]
  resources: [mirroredqueueclusters]
  verbs: [get, list, watch]
# Writes add and remove the finalizer.
- apiGroups: [mirroredqueue.io]
  resources: [hapolicies]
  verbs: [get, list, watch, patch, update]
- apiGroups: [mirroredqueue.io]
  resources: [mirroredqueueclusters/status, hapolicies/status]
  verbs: [patch, update]
# For owner references that block their owner's deletion.
- apiGroups: [mirroredqueue.io]
  resources: [mirroredqueueclusters/finalizers]
  verbs: [update]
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
  resources: [persistentvolumeclaims]
  verbs: [get, list, watch, patch]
- apiGroups: [""]
  resources: [events]
  verbs: [create]
{{- end }}
