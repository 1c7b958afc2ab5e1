package io.mirroredqueue.broker;

import static io.mirroredqueue.broker.Given.cluster;
import static io.mirroredqueue.broker.GivenQueue.exactly;
import static io.mirroredqueue.broker.GivenQueue.onNodes;
import static io.mirroredqueue.broker.GivenQueue.queue;

import io.mirroredqueue.broker.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ArbitrarySupplier;

/** Running clusters whose queues have their copies anywhere, under any policy. */
public final class AnyCluster implements ArbitrarySupplier<Snapshot> {
  @Override
  public Arbitrary<Snapshot> get() {
    return Arbitraries.randomValue(AnyCluster::draw);
  }

  private static Snapshot draw(Random random) {
    int size = 2 + random.nextInt(4);
    var given = cluster(size);
    for (int i = random.nextInt(8); i >= 0; i--) {
      given.with(drawQueue("q" + i, size, random));
    }
    IntStream.range(1, size).filter(node -> random.nextInt(6) == 0).forEach(given::holding);
    return given.snapshot();
  }

  private static GivenQueue drawQueue(String name, int size, Random random) {
    var nodes = new ArrayList<>(IntStream.range(0, size).boxed().toList());
    Collections.shuffle(nodes, random);
    var queue =
        queue(name, nodes.get(0))
            .under(
                random.nextInt(3) == 0
                    ? onNodes(random.ints(3, 0, size).distinct().toArray())
                    : exactly(1 + random.nextInt(4)));
    for (int node : nodes.subList(1, 1 + random.nextInt(size))) {
      queue = random.nextInt(4) > 0 ? queue.synced(node) : queue.unsynced(node);
    }
    queue = random.nextBoolean() ? queue.manual() : queue;
    return random.nextInt(4) == 0 ? queue.promotingAlways() : queue;
  }
}
