# Set repoURL to your copy of this repository, and the registry to yours.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: mirrored-queue-operator
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/team/mirrored-queue-operator.git
    targetRevision: main
    path: operator/chart
    helm:
      valuesObject:
        image:
          registry: registry.example.com/team
  destination:
    server: https://kubernetes.default.svc
    namespace: mirrored-queue-system
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: orders
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/team/mirrored-queue-operator.git
    targetRevision: main
    path: samples
    directory:
      include: "{cluster.yaml,ha-*.yaml}"
  destination:
    server: https://kubernetes.default.svc
    namespace: orders
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    # The CRDs may arrive after this application's first sync.
    syncOptions: [CreateNamespace=true, SkipDryRunOnMissingResource=true]
    retry: {limit: 10}
