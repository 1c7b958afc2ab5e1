apiVersion: v2
name: mirrored-queue-operator
description: Runs RabbitMQ 3.13 clusters and keeps their classic queues mirrored
type: application
version: 0.1.0
appVersion: "0.1.0"
# The disruption budgets set unhealthyPodEvictionPolicy, which older versions drop.
kubeVersion: ">=1.29.0-0"
