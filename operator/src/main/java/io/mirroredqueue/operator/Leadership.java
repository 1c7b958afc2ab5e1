package io.mirroredqueue.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.javaoperatorsdk.operator.api.config.ConfigurationServiceOverrider;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.mirroredqueue.operator.metrics.Metrics;
import io.mirroredqueue.operator.objects.Names;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One replica works at a time, under a Lease in the operator's own namespace. */
record Leadership(KubernetesClient client, OperatorSettings settings, Metrics metrics) {
  private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);

  void configure(ConfigurationServiceOverrider overrider) {
    overrider
        .withCloseClientOnStop(false)
        .withLeaderElectionConfiguration(
            LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration(Names.OPERATOR)
                .withLeaseNamespace(settings.namespace())
                .withIdentity(settings.pod())
                .withLeaderCallbacks(
                    new LeaderCallbacks(
                        () -> metrics.leading(true), () -> metrics.leading(false), leader -> {}))
                .withRetryPeriod(Duration.ofSeconds(1))
                .build());
  }

  /**
   * JOSDK leaves the lease to expire, which would leave clusters unattended for 15 s per upgrade.
   */
  void release() {
    try {
      var lease = client.leases().inNamespace(settings.namespace()).withName(Names.OPERATOR).get();
      if (lease != null && settings.pod().equals(lease.getSpec().getHolderIdentity())) {
        client
            .resource(
                lease
                    .edit()
                    .editSpec()
                    .withHolderIdentity("")
                    .withLeaseDurationSeconds(1)
                    .endSpec()
                    .build())
            .update();
      }
    } catch (KubernetesClientException e) {
      LOG.warn("The lease is left to expire: {}", e.getMessage());
    }
  }
}
