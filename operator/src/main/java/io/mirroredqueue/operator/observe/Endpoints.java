package io.mirroredqueue.operator.observe;

import io.mirroredqueue.broker.protocol.Http;
import java.net.URI;

/** Where a pod's ports are. Tests put stand-ins there. */
@FunctionalInterface
public interface Endpoints {
  Endpoints PODS = Http::base;

  URI of(String podAddress, int port);
}
