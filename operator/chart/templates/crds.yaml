{{- /* Templates, because Helm never upgrades what a chart holds in crds/. */}}
{{- if .Values.crds.install }}
{{- $files := .Files.Glob "crd-sources/*.mirroredqueue.io-v1.yml" }}
{{- if not $files }}
{{- fail "the chart has lost crd-sources, its link to crds/: use the output of `helm package operator/chart`, or apply deploy/crds.yaml and set crds.install=false" }}
{{- end }}
{{- /* Deleting a CRD deletes every cluster, so no tool may do that as a side effect. */}}
{{- $keep := dict
  "helm.sh/resource-policy" "keep"
  "argocd.argoproj.io/sync-options" "Prune=false,Delete=false"
  "kustomize.toolkit.fluxcd.io/prune" "disabled" }}
{{- range $path, $_ := $files }}
---
{{ merge ($.Files.Get $path | fromYaml) (dict "metadata" (dict "annotations" $keep)) | toYaml }}
{{- end }}
{{- end }}
