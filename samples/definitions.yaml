# A vhost, an exchange, a queue and their binding, imported on creation and on change.
# Put a real export in a Secret instead (secretKeyRef), because it holds password hashes.
apiVersion: v1
kind: ConfigMap
metadata:
  name: orders-definitions
data:
  definitions.json: |
    {
      "vhosts": [{"name": "shop"}],
      "permissions": [{"user": "default-user", "vhost": "shop", "configure": ".*", "write": ".*", "read": ".*"}],
      "exchanges": [{"vhost": "shop", "name": "events", "type": "topic", "durable": true, "auto_delete": false, "arguments": {}}],
      "queues": [{"vhost": "shop", "name": "orders.placed", "durable": true, "auto_delete": false, "arguments": {}}],
      "bindings": [{"vhost": "shop", "source": "events", "destination": "orders.placed", "destination_type": "queue", "routing_key": "order.placed", "arguments": {}}]
    }
---
apiVersion: mirroredqueue.io/v1alpha1
kind: MirroredQueueCluster
metadata:
  name: orders
spec:
  definitions:
    - configMapKeyRef: {name: orders-definitions, key: definitions.json}
