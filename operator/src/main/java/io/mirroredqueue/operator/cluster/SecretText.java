package io.mirroredqueue.operator.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Secret;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;

/** Reads, writes and makes up the values in Secrets. */
public final class SecretText {
  private static final SecureRandom RANDOM = new SecureRandom();

  private SecretText() {}

  /** Empty if the key is missing. */
  public static String of(Secret secret, String key) {
    return new String(Base64.getDecoder().decode(secret.getData().getOrDefault(key, "")), UTF_8);
  }

  public static Map<String, String> encode(Map<String, String> values) {
    var data = new TreeMap<String, String>();
    values.forEach(
        (key, value) -> data.put(key, Base64.getEncoder().encodeToString(value.getBytes(UTF_8))));
    return data;
  }

  /** Hex, so that it needs no quoting in a URI, a config file or a cookie. */
  static String random() {
    var bytes = new byte[20];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
