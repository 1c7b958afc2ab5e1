package io.mirroredqueue.crds;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;

public record MigrationSpec(
    @Required
        @ValidationRule(
            value = "self == oldSelf",
            message =
                "clusterRef cannot change: create another QueueMigration for the other cluster")
        @JsonPropertyDescription("The cluster whose queues are migrated. Immutable.")
        ClusterRef clusterRef,
    @Default("[\"/\"]")
        @Size(min = 1, max = 200)
        @ValidationRule(
            value = "self.all(v, v != '')",
            message = "a vhost name cannot be empty: the default vhost is \"/\"")
        @JsonPropertyDescription("The vhosts to look in. \"*\" is every vhost.")
        List<String> vhosts,
    @Required
        @Size(max = 8192)
        @JsonPropertyDescription(
            "A PCRE that selects classic queues by name. \"\" matches every queue.")
        String pattern,
    @Default("false")
        @JsonPropertyDescription(
            "When false, only plans. When true, migrates the queues that are ready at that moment, once, and disconnects each vhost's clients while it does. Any edit of the spec ends a run, and begins another if this is still true.")
        boolean execute) {}
