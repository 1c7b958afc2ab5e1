package io.mirroredqueue.operator;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.ConfigurationServiceOverrider;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import io.mirroredqueue.broker.Footprint;
import io.mirroredqueue.operator.cluster.ClusterReconciler;
import io.mirroredqueue.operator.metrics.Metrics;
import io.mirroredqueue.operator.migration.MigrationReconciler;
import io.mirroredqueue.operator.migration.MigrationReporter;
import io.mirroredqueue.operator.observe.Endpoints;
import io.mirroredqueue.operator.policy.HaPolicyReconciler;
import io.mirroredqueue.operator.policy.PolicyBoard;
import io.mirroredqueue.operator.status.Events;
import java.io.IOException;
import java.util.function.Consumer;

/** Starts the operator. */
public final class Main {

  /** Half of each cached object. An update that leaves it out keeps it as it is. */
  @JsonIgnoreProperties("managedFields")
  private interface Lean {}

  private Main() {}

  public static void main(String[] args) throws IOException {
    var settings = OperatorSettings.from(System.getenv());
    var client =
        new KubernetesClientBuilder()
            .withKubernetesSerialization(
                new KubernetesSerialization(
                    new ObjectMapper().addMixIn(ObjectMeta.class, Lean.class), true))
            .build();
    var metrics = new Metrics();
    var leadership = new Leadership(client, settings, metrics);
    var operator = assemble(client, settings, Endpoints.PODS, metrics, leadership::configure);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  operator.stop();
                  leadership.release();
                }));
    HealthServer.start(operator, metrics);
    Footprint.keepSmall();
    operator.start();
  }

  /** Wires the reconcilers to a Kubernetes API and to a way of reaching pods. */
  public static Operator assemble(
      KubernetesClient client,
      OperatorSettings settings,
      Endpoints endpoints,
      Metrics metrics,
      Consumer<ConfigurationServiceOverrider> more) {
    var operator =
        new Operator(
            more.andThen(
                overrider ->
                    overrider.withKubernetesClient(client).withConcurrentReconciliationThreads(8)));
    var board = new PolicyBoard();
    var events = new Events(client);
    var migrations = new MigrationReporter(client, events);
    register(
        operator,
        new ClusterReconciler(client, settings, endpoints, board, migrations, events, metrics),
        settings);
    register(operator, new HaPolicyReconciler(client, board, events, metrics), settings);
    register(operator, new MigrationReconciler(migrations, board::knowsCluster), settings);
    return operator;
  }

  /** Consent comes as an annotation, which does not change the generation. */
  private static <R extends HasMetadata> void register(
      Operator operator, Reconciler<R> reconciler, OperatorSettings settings) {
    operator.register(
        reconciler,
        config -> {
          config
              .withGenerationAware(false)
              .withTriggerReconcilerOnAllEvents(true)
              .withOnUpdateFilter(Changes::ofIntent)
              .withRetry(
                  new GenericRetry()
                      .setInitialInterval(500)
                      .setMaxInterval(30_000)
                      .withoutMaxAttempts());
          if (!settings.watched().isEmpty()) {
            config.settingNamespaces(settings.watched());
          }
        });
  }
}
