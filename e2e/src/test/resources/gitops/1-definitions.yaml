apiVersion: v1
kind: ConfigMap
metadata:
  name: orders-definitions
data:
  definitions.json: |
    {
      "vhosts": [{"name": "shop"}],
      "queues": [{"vhost": "shop", "name": "orders", "durable": true, "auto_delete": false, "arguments": {}}]
    }
