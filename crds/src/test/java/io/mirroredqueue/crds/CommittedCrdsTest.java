package io.mirroredqueue.crds;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommittedCrdsTest {
  @ParameterizedTest
  @ValueSource(classes = {MirroredQueueCluster.class, HaPolicy.class, QueueMigration.class})
  void committedYamlMatchesTheClasses(Class<? extends HasMetadata> kind, @TempDir Path scratch)
      throws IOException {

    var committed = Path.of(HasMetadata.getFullResourceName(kind) + "-v1.yml");
    var generated = generate(kind, scratch);
    if (Boolean.getBoolean("crds.write")) {
      Files.writeString(committed, generated);
    }
    assertThat(committed)
        .as("regenerate with: mvn -pl crds test -Dcrds.write")
        .hasContent(generated);
  }

  static String generate(Class<? extends HasMetadata> kind, Path scratch) throws IOException {
    new CRDGenerator()
        .inOutputDir(scratch.toFile())
        .withMinQuotes(true)
        .withPostProcessor(new SchemaFinish(kind))
        .customResourceClasses(List.<Class<? extends HasMetadata>>of(kind))
        .generate();
    return Files.readString(scratch.resolve(HasMetadata.getFullResourceName(kind) + "-v1.yml"));
  }
}
