package io.mirroredqueue.crds;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

@ValidationRule(
    value = "has(self.configMapKeyRef) != has(self.secretKeyRef)",
    message = "give either configMapKeyRef or secretKeyRef")
public record DefinitionsSource(
    @JsonPropertyDescription(
            "A key of a ConfigMap. An export holds password hashes, so prefer a Secret.")
        @Nullable KeyRef configMapKeyRef,
    @JsonPropertyDescription("A key of a Secret.") @Nullable KeyRef secretKeyRef) {

  public record KeyRef(
      @Required
          @Size(min = 1, max = 253)
          @JsonPropertyDescription("The object's name, in this namespace.")
          String name,
      @Required
          @Size(min = 1, max = 253)
          @JsonPropertyDescription("The key that holds the definitions.json file.")
          String key) {}
}
