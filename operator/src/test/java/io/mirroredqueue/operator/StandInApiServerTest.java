package io.mirroredqueue.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import org.junit.jupiter.api.Test;

class StandInApiServerTest {
  private static final int OBJECTS = 50;

  @Test
  void aWatchClosedWithEventsInFlightLeavesTheServerAnswering() {
    try (var server = new StandInApiServer();
        var client = server.newClient()) {
      client.getConfiguration().setRequestRetryBackoffLimit(0);
      var maps = client.configMaps().inNamespace(Manifests.NAMESPACE);
      for (int i = 0; i < OBJECTS; i++) {
        maps.resource(
                new ConfigMapBuilder().withNewMetadata().withName("m" + i).endMetadata().build())
            .create();
      }
      for (int round = 0; round < 20; round++) {
        // A new watch begins with an event for each object.
        maps.watch(new Deaf()).close();

        assertThat(maps.list().getItems()).hasSize(OBJECTS);
      }
    }
  }

  private static final class Deaf implements Watcher<ConfigMap> {
    @Override
    public void eventReceived(Action action, ConfigMap resource) {}

    @Override
    public void onClose(WatcherException cause) {}
  }
}
