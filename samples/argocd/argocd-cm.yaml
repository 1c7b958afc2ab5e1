# Teaches Argo CD the health of our kinds. Merge it into Argo CD's own ConfigMap:
#   kubectl -n argocd patch configmap argocd-cm --type merge --patch-file samples/argocd/argocd-cm.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
  namespace: argocd
data:
  resource.customizations.health.mirroredqueue.io_MirroredQueueCluster: &health |
    if obj.spec ~= nil and obj.spec.paused then
      return { status = "Suspended", message = "spec.paused is true" }
    end

    -- Conditions about an older spec say nothing about this one.
    local status = obj.status or {}
    if status.observedGeneration ~= obj.metadata.generation then
      return { status = "Progressing", message = "Waiting for the operator to see this spec" }
    end

    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local verdicts = { { "Stalled", "Degraded" }, { "Reconciling", "Progressing" }, { "Ready", "Healthy" } }
    for _, verdict in ipairs(verdicts) do
      local condition = conditions[verdict[1]]
      if condition ~= nil and condition.status == "True" then
        return { status = verdict[2], message = condition.message or "" }
      end
    end
    return { status = "Progressing", message = (conditions.Ready or {}).message or "Not ready yet" }
  resource.customizations.health.mirroredqueue.io_HaPolicy: *health
  resource.customizations.health.mirroredqueue.io_QueueMigration: *health
