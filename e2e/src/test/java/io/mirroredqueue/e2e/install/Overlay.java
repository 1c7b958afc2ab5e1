package io.mirroredqueue.e2e.install;

import io.mirroredqueue.e2e.run.Checkout;
import io.mirroredqueue.e2e.run.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A user's Kustomize overlay, which takes deploy/ from a Git repository. */
public final class Overlay {
  private Overlay() {}

  /** Writes the repository and the overlay into a folder, and returns the overlay's. */
  public static Path write(Path folder, String operatorTag, String nodeTag) throws IOException {
    // A copy, so that changes which are not committed yet are tested too.
    Path repository = Files.createDirectory(folder.resolve("repository"));
    Command.run(List.of("cp", "-r", Checkout.file("deploy").toString(), repository.toString()), "")
        .succeeded();
    git(repository, "init", "--initial-branch=main");
    git(repository, "add", ".");
    git(repository, "commit", "--no-gpg-sign", "--message=Add the manifests");

    Path overlay = Files.createDirectory(folder.resolve("overlay"));
    Files.writeString(
        overlay.resolve("kustomization.yaml"),
        """
        resources: ['file://%s//deploy?ref=main']
        images:
          - {name: localhost/mirrored-queue-operator, newTag: '%s'}
          - {name: localhost/mirrored-queue-node, newTag: '%s'}
        """
            .formatted(repository, operatorTag, nodeTag));
    return overlay;
  }

  private static void git(Path repository, String... arguments) {
    var git =
        Stream.of(
            "git",
            "-C",
            repository.toString(),
            "-c",
            "user.name=e2e",
            "-c",
            "user.email=e2e@example.com");
    Command.run(Stream.concat(git, Stream.of(arguments)).toList(), "").succeeded();
  }
}
