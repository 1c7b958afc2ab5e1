package io.mirroredqueue.crds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

@Group(Api.GROUP)
@Version(Api.VERSION)
@ShortNames("hap")
@Categories("mq")
@JsonClassDescription("A RabbitMQ policy that mirrors the classic queues it matches.")
@AdditionalPrinterColumn(name = "Cluster", jsonPath = ".spec.clusterRef.name")
@AdditionalPrinterColumn(name = "Pattern", jsonPath = ".spec.pattern")
@AdditionalPrinterColumn(name = "Mode", jsonPath = ".status.mode")
@AdditionalPrinterColumn(name = "Sync", jsonPath = ".spec.syncMode")
@AdditionalPrinterColumn(name = "Synced", jsonPath = ".status.synced")
@AdditionalPrinterColumn(
    name = "Ready",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Status", jsonPath = ".status.summary", priority = 1)
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
public final class HaPolicy extends CustomResource<HaPolicySpec, HaPolicyStatus>
    implements Namespaced {
  private static final long serialVersionUID = 1L;

  /** The policy's name in the broker. */
  public String brokerName() {
    return requireNonNullElse(getSpec().name(), getMetadata().getName());
  }
}
