# Installs the operator with both images from your registry:
#   kubectl apply --server-side -k samples/kustomize
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../deploy
images:
  - name: localhost/mirrored-queue-operator
    newName: registry.example.com/team/mirrored-queue-operator
    newTag: 0.1.0
  - name: localhost/mirrored-queue-node
    newName: registry.example.com/team/mirrored-queue-node
    newTag: 0.1.0
