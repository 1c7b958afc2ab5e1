package io.mirroredqueue.e2e.suite;

import io.mirroredqueue.e2e.run.Options;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestTag;
import org.junit.platform.launcher.PostDiscoveryFilter;

/** Chooses scenarios by tag: those named, or else all but the long ones. */
public final class Selection implements PostDiscoveryFilter {
  /** The tag of scenarios that run only on request. */
  public static final String LONG = "long";

  private final List<String> names =
      Options.get("scenario")
          .map(list -> List.of(list.strip().split("\\s*,\\s*", -1)))
          .orElse(List.of());

  private final Set<String> known = knownNames();

  // Not in the constructor, whose exceptions the service loader hides.
  private void refuseUnknownNames() {
    List<String> unknown = names.stream().filter(name -> !known.contains(name)).toList();
    if (!unknown.isEmpty()) {
      throw new IllegalArgumentException(
          "No scenario is named " + unknown + ". Choose from " + known);
    }
  }

  @Override
  public FilterResult apply(TestDescriptor test) {
    refuseUnknownNames();
    List<String> tags = test.getTags().stream().map(TestTag::getName).toList();
    return FilterResult.includedIf(
        names.isEmpty() ? !tags.contains(LONG) : !Collections.disjoint(names, tags));
  }

  private static Set<String> knownNames() {
    return ReflectionSupport.streamAllClassesInPackage(
            "io.mirroredqueue.e2e.scenarios",
            type -> type.isAnnotationPresent(Scenarios.class),
            name -> true)
        .flatMap(type -> Stream.concat(Stream.of(type), Stream.of(type.getDeclaredMethods())))
        .flatMap(element -> Stream.of(element.getAnnotationsByType(Tag.class)))
        .map(Tag::value)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
