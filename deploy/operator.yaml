# Rendered from operator/chart by `./dev manifest`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: mirrored-queue-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: mirrored-queue-operator
  namespace: "mirrored-queue-system"
  labels:
    app.kubernetes.io/name: mirrored-queue-operator
    app.kubernetes.io/version: "0.1.0"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mirrored-queue-operator
  labels:
    app.kubernetes.io/name: mirrored-queue-operator
    app.kubernetes.io/version: "0.1.0"
rules:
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
  # To tell which zone a pod is in.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: mirrored-queue-operator
  labels:
    app.kubernetes.io/name: mirrored-queue-operator
    app.kubernetes.io/version: "0.1.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: mirrored-queue-operator}
subjects:
  - kind: ServiceAccount
    name: mirrored-queue-operator
    namespace: "mirrored-queue-system"

---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mirrored-queue-operator-lease
  namespace: "mirrored-queue-system"
  labels:
    app.kubernetes.io/name: mirrored-queue-operator
    app.kubernetes.io/version: "0.1.0"
rules:
  # RBAC cannot limit a create by name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [mirrored-queue-operator]
    verbs: [get, patch, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mirrored-queue-operator-lease
  namespace: "mirrored-queue-system"
  labels:
    app.kubernetes.io/name: mirrored-queue-operator
    app.kubernetes.io/version: "0.1.0"
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: mirrored-queue-operator-lease}
subjects:
  - kind: ServiceAccount
    name: mirrored-queue-operator
    namespace: "mirrored-queue-system"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mirrored-queue-operator
  namespace: "mirrored-queue-system"
  labels:
    app.kubernetes.io/name: mirrored-queue-operator
    app.kubernetes.io/version: "0.1.0"
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: mirrored-queue-operator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: mirrored-queue-operator
        app.kubernetes.io/version: 0.1.0
    spec:
      serviceAccountName: mirrored-queue-operator
      enableServiceLinks: false
      securityContext:
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: mirrored-queue-operator
      containers:
        - name: operator
          image: localhost/mirrored-queue-operator:0.1.0
          imagePullPolicy: IfNotPresent
          env:
            - name: NODE_IMAGE
              value: localhost/mirrored-queue-node:0.1.0
            - name: WATCH_NAMESPACES
              value: ""
            - name: LOG_FORMAT
              value: text
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: POD_NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 50m
              memory: 256Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
