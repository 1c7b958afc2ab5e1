apiVersion: rabbitmq.com/v1beta1
kind: Policy
metadata:
  name: two
spec:
  name: ha-two
  pattern: '^(?!amq\.).*'
  definition:
    ha-mode: exactly
    ha-params: "2"
    message-ttl: 60000
  rabbitmqClusterReference:
    name: old
---
apiVersion: rabbitmq.com/v1beta1
kind: OperatorPolicy
spec: {name: cap, pattern: ".*", definition: {max-length: 9}}
---
apiVersion: v1
kind: List
items:
  - apiVersion: rabbitmq.com/v1beta1
    kind: Policy
    spec: {name: ttl, pattern: ".*", definition: {message-ttl: 1000}}
  - apiVersion: rabbitmq.com/v1beta1
    kind: Policy
    spec:
      name: Pinned
      vhost: café
      pattern: ""
      applyTo: queues
      priority: -10
      definition:
        ha-mode: nodes
        ha-params: [rabbit@rabbitmq-1.rabbitmq.shop.svc, rabbit@rabbitmq2]
        ha-sync-mode: automatic
        ha-sync-batch-size: 50
        ha-promote-on-failure: always
