package io.mirroredqueue.operator;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Arrays;
import java.util.List;

/** Tells a user's change of a resource from our own write of its status. */
public final class Changes {
  private Changes() {}

  public static boolean ofIntent(HasMetadata now, HasMetadata before) {
    return !intent(now.getMetadata()).equals(intent(before.getMetadata()));
  }

  private static List<Object> intent(ObjectMeta meta) {
    return Arrays.asList(
        meta.getUid(), meta.getGeneration(), meta.getAnnotations(), meta.getDeletionTimestamp());
  }
}
