package io.mirroredqueue.crds;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDPostProcessor;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinitionVersion;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaPropsBuilder;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Adds to a generated CRD what the generator's annotations cannot say. */
final class SchemaFinish implements CRDPostProcessor {
  // CEL cannot read values of mixed type. The API server prints the pattern, so it names the fix.
  private static final String ONE_LINE = "^(?P<remove_the_line_break>[^\\r\\n]*)$";

  private final Class<?> kind;

  SchemaFinish(Class<?> kind) {
    this.kind = kind;
  }

  @Override
  public HasMetadata process(HasMetadata crd, String specVersion) {
    var version = ((CustomResourceDefinition) crd).getSpec().getVersions().get(0);
    orderColumnsAsDeclared(version);
    var root = version.getSchema().getOpenAPIV3Schema();
    var spec = root.getProperties().get("spec");
    spec.setDescription("What is wanted.");
    var status = root.getProperties().get("status");
    status.setDescription("What was measured.");
    // Without it, kstatus takes a resource that the operator has not seen yet for ready.
    status.setDefault(JsonNodeFactory.instance.objectNode().put("observedGeneration", -1));
    if (kind == MirroredQueueCluster.class) {
      finishCluster(spec);
    } else {
      root.setRequired(List.of("spec"));
      spec.getProperties().get("vhosts").getItems().getSchema().setMaxLength(255L);
    }
    if (kind == HaPolicy.class) {
      finishPolicy(spec);
    }
    tidy(spec);
    return crd;
  }

  /** The generator repeats a record component's rules, and fills a default of {} with zeros. */
  private static void tidy(JSONSchemaProps schema) {
    schema.setXKubernetesValidations(
        schema.getXKubernetesValidations().stream().distinct().toList());
    if (schema.getDefault() != null && schema.getDefault().isObject()) {
      schema.setDefault(JsonNodeFactory.instance.objectNode());
    }
    schema.getProperties().values().forEach(SchemaFinish::tidy);
  }

  /** Not IntOrString in the class, which would turn a 64-bit max-length-bytes into a string. */
  private static void finishPolicy(JSONSchemaProps spec) {
    var fields = spec.getProperties();
    fields
        .get("definition")
        .getAdditionalProperties()
        .setSchema(new JSONSchemaPropsBuilder().withXKubernetesIntOrString(true).build());

    fields.get("nodes").getItems().getSchema().setMaxLength(255L);
  }

  private static void finishCluster(JSONSchemaProps spec) {
    spec.setDefault(JsonNodeFactory.instance.objectNode());
    var fields = spec.getProperties();
    fields.get("restartedAt").setFormat("date-time");
    fields.get("plugins").getItems().getSchema().setMaxLength(100L);
    fields
        .get("config")
        .getAdditionalProperties()
        .setSchema(
            new JSONSchemaPropsBuilder()
                .withXKubernetesPreserveUnknownFields(true)
                .withPattern(ONE_LINE)
                .withMaxLength(512L)
                .build());
  }

  private void orderColumnsAsDeclared(CustomResourceDefinitionVersion version) {
    var declared =
        Stream.of(kind.getAnnotationsByType(AdditionalPrinterColumn.class))
            .map(AdditionalPrinterColumn::name)
            .toList();
    version.setAdditionalPrinterColumns(
        version.getAdditionalPrinterColumns().stream()
            .sorted(Comparator.comparing(column -> declared.indexOf(column.getName())))
            .toList());
  }
}
