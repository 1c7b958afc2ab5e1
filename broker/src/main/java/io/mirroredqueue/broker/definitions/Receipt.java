package io.mirroredqueue.broker.definitions;

import java.util.List;
import java.util.Map;

/**
 * What the last import did, stored in the broker so that it is done once for each version of the
 * files.
 *
 * @param passwords by user: a digest of the password that the files gave
 */
public record Receipt(String digest, Map<String, String> passwords, List<String> skipped) {
  public static final Receipt NONE = new Receipt("", Map.of(), List.of());
}
