package io.mirroredqueue.crds;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;

public record ClusterRef(
    @Required
        @Size(min = 1, max = 52)
        @JsonPropertyDescription("The name of a MirroredQueueCluster in this namespace.")
        String name) {}
