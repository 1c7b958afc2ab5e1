# The node image reaches the operator as NODE_IMAGE. This lets an overlay's `images` set it too.
images:
  - kind: Deployment
    path: spec/template/spec/containers[]/env[]/value
