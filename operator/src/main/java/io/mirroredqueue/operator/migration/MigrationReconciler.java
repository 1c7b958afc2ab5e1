package io.mirroredqueue.operator.migration;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.mirroredqueue.crds.QueueMigration;
import java.time.Duration;
import java.util.function.Predicate;

/**
 * Speaks for a QueueMigration whose cluster does not exist; the cluster's reconcile does the rest.
 * There is no finalizer, because the broker ends each pause by itself.
 */
@ControllerConfiguration
public final class MigrationReconciler implements Reconciler<QueueMigration> {
  private static final Duration RECHECK = Duration.ofSeconds(10);

  private final MigrationReporter reporter;
  private final Predicate<ResourceID> clusterExists;

  public MigrationReconciler(MigrationReporter reporter, Predicate<ResourceID> clusterExists) {
    this.reporter = reporter;
    this.clusterExists = clusterExists;
  }

  public static ResourceID clusterOf(QueueMigration migration) {
    return new ResourceID(
        migration.getSpec().clusterRef().name(), migration.getMetadata().getNamespace());
  }

  @Override
  public UpdateControl<QueueMigration> reconcile(
      QueueMigration migration, Context<QueueMigration> context) {
    if (context.isPrimaryResourceDeleted()) {
      reporter.forget(migration);
      return UpdateControl.noUpdate();
    }
    var cluster = clusterOf(migration);
    if (!clusterExists.test(cluster) && !reporter.hasEnded(migration)) {
      reporter.write(
          migration,
          MigrationReport.waiting("MirroredQueueCluster " + cluster.getName() + " to be created"));
    }
    return UpdateControl.<QueueMigration>noUpdate().rescheduleAfter(RECHECK);
  }
}
