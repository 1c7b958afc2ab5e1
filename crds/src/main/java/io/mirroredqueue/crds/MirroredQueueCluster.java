package io.mirroredqueue.crds;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crd.generator.annotation.Labels;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;

@Group(Api.GROUP)
@Version(Api.VERSION)
@ShortNames("mqc")
@Categories("mq")
@Labels("servicebinding.io/provisioned-service=true")
@JsonClassDescription("A RabbitMQ cluster whose classic mirrored queues keep their copies.")
@ValidationRule(
    value = "self.metadata.name.size() <= 52",
    message =
        "metadata.name is too long for the cluster's Services and pods: use at most 52 characters")
@ValidationRule(
    value = "self.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')",
    message = "metadata.name also names a Service: start with a letter and use only a-z, 0-9 and -")
@ValidationRule(
    value = "!self.metadata.name.matches('-[0-9]+$')",
    message =
        "metadata.name must not end in -<digits>, which is how pods are named: drop the dash or add a letter")
@AdditionalPrinterColumn(
    name = "Ready",
    jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Nodes", jsonPath = ".status.nodes")
@AdditionalPrinterColumn(name = "Synced", jsonPath = ".status.synced")
@AdditionalPrinterColumn(
    name = "Unmirrored",
    jsonPath = ".status.unmirrored",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Status", jsonPath = ".status.summary")
@AdditionalPrinterColumn(name = "Version", jsonPath = ".status.version")
@AdditionalPrinterColumn(
    name = "Age",
    jsonPath = ".metadata.creationTimestamp",
    type = AdditionalPrinterColumn.Type.DATE)
public final class MirroredQueueCluster extends CustomResource<ClusterSpec, ClusterStatus>
    implements Namespaced {
  private static final long serialVersionUID = 1L;
}
