# Set the url to your copy of this repository, the registry to yours, and the last path to the
# folder with your clusters and policies. Flux reads their health from status, with no extra check.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: mirrored-queue-operator
  namespace: flux-system
spec:
  url: https://git.example.com/team/mirrored-queue-operator.git
  ref: {branch: main}
  interval: 5m
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: mirrored-queue-operator
  namespace: flux-system
spec:
  sourceRef: {kind: GitRepository, name: mirrored-queue-operator}
  path: ./deploy
  images:
    - name: localhost/mirrored-queue-operator
      newName: registry.example.com/team/mirrored-queue-operator
    - name: localhost/mirrored-queue-node
      newName: registry.example.com/team/mirrored-queue-node
  interval: 10m
  prune: true
  wait: true
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: orders
  namespace: flux-system
spec:
  dependsOn:
    - name: mirrored-queue-operator
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./apps/orders
  targetNamespace: orders
  interval: 10m
  timeout: 10m
  prune: true
  wait: true
