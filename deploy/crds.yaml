# Rendered from operator/chart by `./dev manifest`. Do not edit.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: hapolicies.mirroredqueue.io
spec:
  group: mirroredqueue.io
  names:
    categories:
    - mq
    kind: HaPolicy
    plural: hapolicies
    shortNames:
    - hap
    singular: hapolicy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterRef.name
      name: Cluster
      priority: 0
      type: string
    - jsonPath: .spec.pattern
      name: Pattern
      priority: 0
      type: string
    - jsonPath: .status.mode
      name: Mode
      priority: 0
      type: string
    - jsonPath: .spec.syncMode
      name: Sync
      priority: 0
      type: string
    - jsonPath: .status.synced
      name: Synced
      priority: 0
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      priority: 0
      type: string
    - jsonPath: .status.summary
      name: Status
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 0
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A RabbitMQ policy that mirrors the classic queues it matches.
        properties:
          spec:
            description: What is wanted.
            properties:
              applyTo:
                default: queues
                description: What the pattern is matched against.
                enum:
                - all
                - classic_queues
                - queues
                type: string
              clusterRef:
                description: The cluster that gets the policy. It need not exist yet.
                  Immutable.
                properties:
                  name:
                    description: The name of a MirroredQueueCluster in this namespace.
                    maxLength: 52
                    minLength: 1
                    type: string
                required:
                - name
                type: object
                x-kubernetes-validations:
                - message: 'clusterRef cannot change: create another HaPolicy for
                    the other cluster'
                  rule: self == oldSelf
              count:
                description: 'With mode exactly: the number of copies, the leader
                  included.'
                minimum: 1
                type: integer
              definition:
                additionalProperties:
                  x-kubernetes-int-or-string: true
                description: Other policy keys, such as message-ttl, since only one
                  policy applies to a queue.
                maxProperties: 50
                type: object
                x-kubernetes-validations:
                - message: 'ha-* keys do not belong in definition: use mode, count,
                    nodes, syncMode, syncBatchSize, promoteOnFailure and promoteOnShutdown'
                  rule: self.all(k, !k.startsWith('ha-'))
              deletionPolicy:
                default: Delete
                description: Whether deleting this resource clears the policy from
                  the broker. Queues and messages stay either way.
                enum:
                - Delete
                - Retain
                type: string
              mode:
                description: 'Where the copies are: on all nodes, on exactly count
                  nodes, or on the listed nodes.'
                enum:
                - all
                - exactly
                - nodes
                type: string
              name:
                description: 'The policy''s name in the broker. Default: metadata.name.'
                maxLength: 255
                minLength: 1
                type: string
              nodes:
                description: 'With mode nodes: pod names (orders-0) or node names
                  (rabbit@orders-0).'
                items:
                  maxLength: 255
                  type: string
                maxItems: 15
                minItems: 1
                type: array
              pattern:
                description: A PCRE that selects queues by name, passed to the broker
                  untouched. "" matches every queue.
                maxLength: 8192
                type: string
              priority:
                default: 0
                description: Of the policies that match a queue, only the one with
                  the highest priority applies.
                type: integer
              promoteOnFailure:
                default: when-synced
                description: Whether an unsynchronised mirror may take over when the
                  leader fails. always keeps the queue up and loses the messages that
                  the mirror lacks.
                enum:
                - always
                - when-synced
                type: string
              promoteOnShutdown:
                default: when-synced
                description: Whether an unsynchronised mirror may take over when the
                  leader is stopped.
                enum:
                - always
                - when-synced
                type: string
              syncBatchSize:
                description: 'Messages per batch of a sync. Default: the broker''s,
                  4096.'
                minimum: 1
                type: integer
              syncMode:
                default: automatic
                description: 'automatic: the broker syncs each new mirror at once.
                  paced: the operator does, a few queues at a time. manual: only on
                  request, or when a stop needs the copy.'
                enum:
                - automatic
                - manual
                - paced
                type: string
              vhosts:
                default:
                - /
                description: The vhosts that get the policy. They need not exist yet.
                  "*" is every vhost, those created later too.
                items:
                  maxLength: 255
                  type: string
                maxItems: 200
                minItems: 1
                type: array
                x-kubernetes-validations:
                - message: 'a vhost name cannot be empty: the default vhost is "/"'
                  rule: self.all(v, v != '')
            required:
            - clusterRef
            - mode
            - pattern
            type: object
            x-kubernetes-validations:
            - fieldPath: .count
              message: 'mode exactly needs count: set it to the number of copies,
                the leader included'
              rule: self.mode != 'exactly' || has(self.count)
            - fieldPath: .count
              message: 'count only goes with mode exactly: remove count or set mode
                to exactly'
              rule: self.mode == 'exactly' || !has(self.count)
            - fieldPath: .nodes
              message: 'mode nodes needs nodes: list the pods that hold the copies'
              rule: self.mode != 'nodes' || has(self.nodes)
            - fieldPath: .nodes
              message: 'nodes only goes with mode nodes: remove nodes or set mode
                to nodes'
              rule: self.mode == 'nodes' || !has(self.nodes)
          status:
            default:
              observedGeneration: -1
            description: What was measured.
            properties:
              conditions:
                description: Ready, Reconciling and Stalled (a person must act).
                items:
                  properties:
                    lastTransitionTime:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                    reason:
                      type: string
                    status:
                      type: string
                    type:
                      type: string
                  type: object
                type: array
              mode:
                description: The mode with its count or number of nodes.
                type: string
              observedGeneration:
                description: The generation of the spec that this status describes.
                type: integer
              queues:
                description: Queue counts, measured from the broker. Absent while
                  no node can be asked.
                properties:
                  down:
                    description: Governed queues that cannot be used now.
                    type: integer
                  governed:
                    description: Classic queues to which this policy applies, exclusive
                      ones aside.
                    type: integer
                  shadowed:
                    description: Queues that this policy matches but loses to another.
                    type: integer
                  synchronised:
                    description: Governed queues with all their copies synchronised.
                    type: integer
                  underReplicated:
                    description: Governed queues with fewer copies than wanted.
                    type: integer
                  unsynchronised:
                    description: Governed queues with all their copies, not all synchronised.
                    type: integer
                type: object
              shadowedBy:
                description: The first of the policies that win over this one on queues
                  that it matches.
                items:
                  properties:
                    policy:
                      description: The winning policy's name in the broker.
                      type: string
                    queues:
                      description: The queues that it takes from this policy.
                      type: integer
                    vhost:
                      description: Its vhost.
                      type: string
                  type: object
                type: array
              summary:
                description: What is going on, in one line.
                type: string
              synced:
                description: Governed queues with all their copies synchronised /
                  governed queues.
                type: string
              warnings:
                description: Ties of priority, a count above the number of nodes,
                  and other risks.
                items:
                  type: string
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    servicebinding.io/provisioned-service: "true"
  name: mirroredqueueclusters.mirroredqueue.io
spec:
  group: mirroredqueue.io
  names:
    categories:
    - mq
    kind: MirroredQueueCluster
    plural: mirroredqueueclusters
    shortNames:
    - mqc
    singular: mirroredqueuecluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      priority: 0
      type: string
    - jsonPath: .status.nodes
      name: Nodes
      priority: 0
      type: string
    - jsonPath: .status.synced
      name: Synced
      priority: 0
      type: string
    - jsonPath: .status.unmirrored
      name: Unmirrored
      priority: 0
      type: integer
    - jsonPath: .status.summary
      name: Status
      priority: 0
      type: string
    - jsonPath: .status.version
      name: Version
      priority: 0
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 0
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A RabbitMQ cluster whose classic mirrored queues keep their copies.
        properties:
          spec:
            default: {}
            description: What is wanted.
            properties:
              config:
                additionalProperties:
                  maxLength: 512
                  pattern: ^(?P<remove_the_line_break>[^\r\n]*)$
                  x-kubernetes-preserve-unknown-fields: true
                description: rabbitmq.conf settings as strings, numbers or booleans,
                  each on one line. Keys that the operator owns are refused by name.
                  A change restarts the nodes one at a time.
                maxProperties: 100
                type: object
              defaultUser:
                description: 'The administrator whose login is in the Secret <name>-default-user.
                  Default: generated.'
                properties:
                  secretName:
                    description: A Secret with the keys username and password. Editing
                      it rotates the login.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - secretName
                type: object
              definitions:
                description: definitions.json files, imported when the cluster is
                  created and whenever they change. Nothing is deleted by an import.
                items:
                  properties:
                    configMapKeyRef:
                      description: A key of a ConfigMap. An export holds password
                        hashes, so prefer a Secret.
                      properties:
                        key:
                          description: The key that holds the definitions.json file.
                          maxLength: 253
                          minLength: 1
                          type: string
                        name:
                          description: The object's name, in this namespace.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - key
                      - name
                      type: object
                    secretKeyRef:
                      description: A key of a Secret.
                      properties:
                        key:
                          description: The key that holds the definitions.json file.
                          maxLength: 253
                          minLength: 1
                          type: string
                        name:
                          description: The object's name, in this namespace.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - key
                      - name
                      type: object
                  type: object
                  x-kubernetes-validations:
                  - message: give either configMapKeyRef or secretKeyRef
                    rule: has(self.configMapKeyRef) != has(self.secretKeyRef)
                maxItems: 20
                type: array
              image:
                description: 'The node image. Default: the one bundled with the operator
                  for spec.version. A plain RabbitMQ image lacks the agent and does
                  not work.'
                type: string
              khepri:
                default: false
                description: On 4.2, moves an upgraded cluster's metadata from Mnesia
                  to Khepri. That cannot be undone. A cluster that is created on 4.2
                  has Khepri anyway.
                type: boolean
              paused:
                default: false
                description: When true, the operator observes and reports but changes
                  nothing.
                type: boolean
              plugins:
                description: Plugins to enable beside management and Prometheus. Protocol
                  plugins get their ports on the client Service.
                items:
                  maxLength: 100
                  type: string
                maxItems: 50
                type: array
                x-kubernetes-validations:
                - message: a plugin name has only a-z, 0-9 and _, like rabbitmq_shovel
                  rule: self.all(p, p.matches('^[a-z][a-z0-9_]*$'))
              pod:
                default: {}
                description: Settings of the pods. A change restarts the nodes one
                  at a time.
                properties:
                  affinity:
                    description: 'Scheduling affinity. Default: prefer different hosts
                      and zones.'
                    properties:
                      nodeAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                preference:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                  type: object
                                weight:
                                  type: integer
                              type: object
                            type: array
                          requiredDuringSchedulingIgnoredDuringExecution:
                            properties:
                              nodeSelectorTerms:
                                items:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchFields:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                  type: object
                                type: array
                            type: object
                        type: object
                      podAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                    topologyKey:
                                      type: string
                                  type: object
                                weight:
                                  type: integer
                              type: object
                            type: array
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                topologyKey:
                                  type: string
                              type: object
                            type: array
                        type: object
                      podAntiAffinity:
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                podAffinityTerm:
                                  properties:
                                    labelSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    matchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    mismatchLabelKeys:
                                      items:
                                        type: string
                                      type: array
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    namespaces:
                                      items:
                                        type: string
                                      type: array
                                    topologyKey:
                                      type: string
                                  type: object
                                weight:
                                  type: integer
                              type: object
                            type: array
                          requiredDuringSchedulingIgnoredDuringExecution:
                            items:
                              properties:
                                labelSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                matchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                mismatchLabelKeys:
                                  items:
                                    type: string
                                  type: array
                                namespaceSelector:
                                  properties:
                                    matchExpressions:
                                      items:
                                        properties:
                                          key:
                                            type: string
                                          operator:
                                            type: string
                                          values:
                                            items:
                                              type: string
                                            type: array
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                  type: object
                                namespaces:
                                  items:
                                    type: string
                                  type: array
                                topologyKey:
                                  type: string
                              type: object
                            type: array
                        type: object
                    type: object
                  annotations:
                    additionalProperties:
                      type: string
                    description: Extra annotations of the pods.
                    type: object
                  env:
                    description: Extra environment of the rabbitmq container. Names
                      that the operator sets are refused.
                    items:
                      properties:
                        name:
                          type: string
                        value:
                          type: string
                        valueFrom:
                          properties:
                            configMapKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  type: string
                                optional:
                                  type: boolean
                              type: object
                            fieldRef:
                              properties:
                                apiVersion:
                                  type: string
                                fieldPath:
                                  type: string
                              type: object
                            fileKeyRef:
                              properties:
                                key:
                                  type: string
                                optional:
                                  type: boolean
                                path:
                                  type: string
                                volumeName:
                                  type: string
                              type: object
                            resourceFieldRef:
                              properties:
                                containerName:
                                  type: string
                                divisor:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  x-kubernetes-int-or-string: true
                                resource:
                                  type: string
                              type: object
                            secretKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  type: string
                                optional:
                                  type: boolean
                              type: object
                          type: object
                      type: object
                    type: array
                  imagePullSecrets:
                    description: Secrets for pulling the node image.
                    items:
                      properties:
                        name:
                          type: string
                      type: object
                    type: array
                  labels:
                    additionalProperties:
                      type: string
                    description: Extra labels of the pods.
                    type: object
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: Labels that a Kubernetes node must have to run a
                      pod.
                    type: object
                  priorityClassName:
                    description: The pods' priority class.
                    type: string
                  securityContext:
                    description: Replaces the default of user, group and fsGroup 999.
                      Any UID works; {} leaves the choice to the platform, as OpenShift
                      needs.
                    properties:
                      appArmorProfile:
                        properties:
                          localhostProfile:
                            type: string
                          type:
                            type: string
                        type: object
                      fsGroup:
                        type: integer
                      fsGroupChangePolicy:
                        type: string
                      runAsGroup:
                        type: integer
                      runAsNonRoot:
                        type: boolean
                      runAsUser:
                        type: integer
                      seLinuxChangePolicy:
                        type: string
                      seLinuxOptions:
                        properties:
                          level:
                            type: string
                          role:
                            type: string
                          type:
                            type: string
                          user:
                            type: string
                        type: object
                      seccompProfile:
                        properties:
                          localhostProfile:
                            type: string
                          type:
                            type: string
                        type: object
                      supplementalGroups:
                        items:
                          type: integer
                        type: array
                      supplementalGroupsPolicy:
                        type: string
                      sysctls:
                        items:
                          properties:
                            name:
                              type: string
                            value:
                              type: string
                          type: object
                        type: array
                      windowsOptions:
                        properties:
                          gmsaCredentialSpec:
                            type: string
                          gmsaCredentialSpecName:
                            type: string
                          hostProcess:
                            type: boolean
                          runAsUserName:
                            type: string
                        type: object
                    type: object
                  terminationGracePeriodSeconds:
                    default: 600
                    description: How long a deleted pod may wait for its queues to
                      get a synchronised copy elsewhere.
                    minimum: 30
                    type: integer
                  tolerations:
                    description: Taints that the pods tolerate.
                    items:
                      properties:
                        effect:
                          type: string
                        key:
                          type: string
                        operator:
                          type: string
                        tolerationSeconds:
                          type: integer
                        value:
                          type: string
                      type: object
                    type: array
                  topologySpreadConstraints:
                    description: How the pods spread over the topology.
                    items:
                      properties:
                        labelSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                type: object
                              type: array
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                        matchLabelKeys:
                          items:
                            type: string
                          type: array
                        maxSkew:
                          type: integer
                        minDomains:
                          type: integer
                        nodeAffinityPolicy:
                          type: string
                        nodeTaintsPolicy:
                          type: string
                        topologyKey:
                          type: string
                        whenUnsatisfiable:
                          type: string
                      type: object
                    type: array
                type: object
              rebalance:
                default: {}
                description: Spreading queue leaders over the nodes.
                properties:
                  enabled:
                    default: true
                    description: When true, leaders are moved to synchronised mirrors
                      until the nodes lead about as many queues each.
                    type: boolean
                type: object
              replicas:
                default: 3
                description: The number of nodes. 0 stops the cluster and keeps its
                  data. With 1 or 2, every restart is an outage.
                maximum: 15
                minimum: 0
                type: integer
              resources:
                description: 'Resources of the rabbitmq container. Default: requests
                  of 250m and 1Gi, and a limit of 1Gi. The broker''s memory alarm
                  follows the limit.'
                properties:
                  claims:
                    items:
                      properties:
                        name:
                          type: string
                        request:
                          type: string
                      type: object
                    type: array
                  limits:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      x-kubernetes-int-or-string: true
                    type: object
                  requests:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      x-kubernetes-int-or-string: true
                    type: object
                type: object
              restartedAt:
                description: An RFC 3339 time. Pods older than this are restarted
                  one at a time, once the time has come.
                format: date-time
                type: string
              service:
                default: {}
                description: The Service that clients connect to.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations of the Service.
                    type: object
                  name:
                    description: 'The Service''s name. Default: the cluster''s name.'
                    maxLength: 63
                    pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                    type: string
                  type:
                    default: ClusterIP
                    description: The Service's type.
                    enum:
                    - ClusterIP
                    - LoadBalancer
                    - NodePort
                    type: string
                type: object
              storage:
                default: {}
                description: Each node's volume.
                properties:
                  className:
                    description: 'The storage class. Default: the Kubernetes cluster''s
                      default class. Immutable.'
                    maxLength: 253
                    type: string
                  deleteWithCluster:
                    default: false
                    description: When true, deleting this resource also deletes its
                      volumes and credentials.
                    type: boolean
                  size:
                    default: 10Gi
                    description: The size of each volume. Raising it expands the claims;
                      it cannot shrink.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: storage.size must be a quantity such as 10Gi
                      rule: isQuantity(self) && sign(quantity(self)) > 0
                    - message: 'storage.size cannot shrink, because volumes only grow:
                        keep or raise it'
                      rule: '!isQuantity(self) || !quantity(self).isLessThan(quantity(oldSelf))'
                type: object
                x-kubernetes-validations:
                - message: 'storage.className cannot change, because volumes keep
                    their class: create a new cluster instead'
                  rule: has(self.className) == has(oldSelf.className) && (!has(self.className)
                    || self.className == oldSelf.className)
              sync:
                default: {}
                description: Limits on the syncs that the operator starts.
                properties:
                  maxConcurrent:
                    default: 2
                    description: How many queues the operator synchronises or moves
                      at a time. A queue is blocked while it synchronises.
                    maximum: 100
                    minimum: 1
                    type: integer
                type: object
              tls:
                description: TLS for messaging and management. A change restarts the
                  nodes one at a time.
                properties:
                  clientCertificates:
                    default: None
                    description: Whether messaging clients must show a certificate
                      signed by the Secret's ca.crt. The management port never asks
                      for one.
                    enum:
                    - None
                    - Optional
                    - Required
                    type: string
                  closePlainPorts:
                    default: false
                    description: When true, messaging and management are served over
                      TLS only. Metrics stay plain.
                    type: boolean
                  secretName:
                    description: A kubernetes.io/tls Secret. A renewed certificate
                      is served without a restart.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - secretName
                type: object
              version:
                default: "3.13"
                description: The RabbitMQ series, 3.13 or 4.2. Raising it upgrades
                  the nodes one at a time, once no queue depends on mirroring. It
                  cannot be lowered again.
                type: string
                x-kubernetes-validations:
                - message: version must be "3.13" or "4.2", in quotes; 3.13 upgrades
                    straight to 4.2
                  rule: self in ['3.13', '4.2']
            type: object
          status:
            default:
              observedGeneration: -1
            description: What was measured.
            properties:
              binding:
                description: The Secret for Service Binding.
                properties:
                  name:
                    description: The Secret's name.
                    type: string
                type: object
              conditions:
                description: Ready, Available, Reconciling and Stalled (a person must
                  act).
                items:
                  properties:
                    lastTransitionTime:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                    reason:
                      type: string
                    status:
                      type: string
                    type:
                      type: string
                  type: object
                type: array
              incident:
                description: A step that may lose data, and so waits for consent.
                properties:
                  id:
                    description: Set the annotation mirroredqueue.io/approve to this
                      value to consent.
                    type: string
                  kind:
                    description: VolumeLost, ForceBoot or CredentialsLost.
                    type: string
                  message:
                    description: What consent would do, and what it would cost.
                    type: string
                  queues:
                    description: The first of the queues whose messages would be given
                      up.
                    items:
                      type: string
                    type: array
                type: object
              members:
                description: Each node.
                items:
                  properties:
                    host:
                      description: The Kubernetes node that runs the pod.
                      type: string
                    leaders:
                      description: The classic queues that the node leads.
                      type: integer
                    mayStop:
                      description: Whether the node could stop now with nothing lost.
                      type: boolean
                    name:
                      description: The pod.
                      type: string
                    reason:
                      description: Why it may not stop, or why it is not running.
                      type: string
                    state:
                      description: What the node is doing.
                      type: string
                    zone:
                      description: The zone of that Kubernetes node.
                      type: string
                  type: object
                type: array
              nodes:
                description: Running members / wanted nodes.
                type: string
              observedGeneration:
                description: The generation of the spec that this status describes.
                type: integer
              queues:
                description: Queue counts, measured from the broker.
                properties:
                  down:
                    description: Queues that cannot be used now.
                    type: integer
                  mirrored:
                    description: Classic queues whose policy asks for more than one
                      copy.
                    type: integer
                  synchronised:
                    description: Mirrored queues with all their copies synchronised.
                    type: integer
                  underReplicated:
                    description: Running queues with fewer copies than wanted.
                    type: integer
                  unmirrored:
                    description: Durable queues that have one copy by design.
                    type: integer
                  unsynchronised:
                    description: Mirrored queues with all their copies, not all synchronised.
                    type: integer
                type: object
              replicas:
                description: The number of pods.
                type: integer
              selector:
                description: The label selector of the pods.
                type: string
              summary:
                description: What is going on, in one line.
                type: string
              synced:
                description: Mirrored queues with all their copies synchronised /
                  mirrored queues.
                type: string
              unmirrored:
                description: Durable queues that have one copy by design.
                type: integer
              version:
                description: The RabbitMQ versions that the nodes run.
                type: string
              warnings:
                description: Risks that need no action right now.
                items:
                  type: string
                type: array
            type: object
        type: object
        x-kubernetes-validations:
        - message: 'metadata.name is too long for the cluster''s Services and pods:
            use at most 52 characters'
          rule: self.metadata.name.size() <= 52
        - message: 'metadata.name also names a Service: start with a letter and use
            only a-z, 0-9 and -'
          rule: self.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')
        - message: 'metadata.name must not end in -<digits>, which is how pods are
            named: drop the dash or add a letter'
          rule: '!self.metadata.name.matches(''-[0-9]+$'')'
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: queuemigrations.mirroredqueue.io
spec:
  group: mirroredqueue.io
  names:
    categories:
    - mq
    kind: QueueMigration
    plural: queuemigrations
    shortNames:
    - qmig
    singular: queuemigration
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterRef.name
      name: Cluster
      priority: 0
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Phase
      priority: 0
      type: string
    - jsonPath: .status.summary
      name: Status
      priority: 0
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 0
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Turns classic queues into quorum queues of the same names, or
          only plans that.
        properties:
          spec:
            description: What is wanted.
            properties:
              clusterRef:
                description: The cluster whose queues are migrated. Immutable.
                properties:
                  name:
                    description: The name of a MirroredQueueCluster in this namespace.
                    maxLength: 52
                    minLength: 1
                    type: string
                required:
                - name
                type: object
                x-kubernetes-validations:
                - message: 'clusterRef cannot change: create another QueueMigration
                    for the other cluster'
                  rule: self == oldSelf
              execute:
                default: false
                description: When false, only plans. When true, migrates the queues
                  that are ready at that moment, once, and disconnects each vhost's
                  clients while it does. Any edit of the spec ends a run, and begins
                  another if this is still true.
                type: boolean
              pattern:
                description: A PCRE that selects classic queues by name. "" matches
                  every queue.
                maxLength: 8192
                type: string
              vhosts:
                default:
                - /
                description: The vhosts to look in. "*" is every vhost.
                items:
                  maxLength: 255
                  type: string
                maxItems: 200
                minItems: 1
                type: array
                x-kubernetes-validations:
                - message: 'a vhost name cannot be empty: the default vhost is "/"'
                  rule: self.all(v, v != '')
            required:
            - clusterRef
            - pattern
            type: object
          status:
            default:
              observedGeneration: -1
            description: What was measured.
            properties:
              conditions:
                description: Ready (planned or completed), Reconciling and Stalled
                  (a person must act).
                items:
                  properties:
                    lastTransitionTime:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                    reason:
                      type: string
                    status:
                      type: string
                    type:
                      type: string
                  type: object
                type: array
              longestPauseMillis:
                description: The longest of all pauses.
                type: integer
              observedGeneration:
                description: The generation of the spec that this status describes.
                type: integer
              pauses:
                description: The latest times that a vhost's clients were shut out.
                items:
                  properties:
                    failure:
                      description: The first thing that went wrong in it.
                      type: string
                    millis:
                      description: How long it lasted.
                      type: integer
                    queues:
                      description: The queues that were migrated in it.
                      type: integer
                    since:
                      description: When it began.
                      type: string
                    vhost:
                      description: The vhost.
                      type: string
                  type: object
                type: array
              plan:
                description: The first of the matching classic queues, blocked ones
                  first. kubectl mq plan shows all.
                items:
                  properties:
                    name:
                      description: The queue.
                      type: string
                    reasons:
                      description: What changes, or what blocks it and the fix.
                      items:
                        type: string
                      type: array
                    verdict:
                      description: Ready, Changed or Blocked.
                      type: string
                    vhost:
                      description: The queue's vhost.
                      type: string
                  type: object
                type: array
              queues:
                description: Queue counts, measured from the broker.
                properties:
                  blocked:
                    description: Classic queues that cannot be migrated.
                    type: integer
                  changed:
                    description: Classic queues that can be migrated with a change
                      of behaviour.
                    type: integer
                  migrated:
                    description: Queues of this run that are quorum queues now.
                    type: integer
                  ready:
                    description: Classic queues that can be migrated as they are.
                    type: integer
                type: object
              summary:
                description: What is going on, in one line.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
