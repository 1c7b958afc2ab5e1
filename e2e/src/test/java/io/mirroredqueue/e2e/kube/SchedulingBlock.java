package io.mirroredqueue.e2e.kube;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.e2e.run.Command;
import io.mirroredqueue.e2e.run.Json;
import io.mirroredqueue.e2e.run.Steps;
import io.mirroredqueue.e2e.run.Wait;
import java.util.List;

/**
 * Keeps a pod Pending by refusing to bind it to a host. Refusing its creation would also hold up
 * the StatefulSet's other pods.
 */
public record SchedulingBlock(Namespace namespace, String pod) {
  private static final String MESSAGE = "kept Pending by a scenario";

  public void impose() {
    namespace.apply(
        Json.fields(
            """
        apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy,
        metadata: {name: %s},
        spec: {
          matchConstraints: {
            namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}},
            resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE],
                             resources: [pods/binding]}]},
          validations: [{expression: "request.name != '%s'", message: %s}]}
        """
                .formatted(name(), namespace.name(), pod, MESSAGE)));
    namespace.apply(
        Json.fields(
            """
        apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding,
        metadata: {name: %s}, spec: {policyName: %s, validationActions: [Deny]}
        """
                .formatted(name(), name())));
    Wait.until(
        pod + " cannot be scheduled",
        Wait.REACTION,
        () -> assertThat(tryBinding().errors()).contains(MESSAGE));
  }

  public void lift() {
    Kube.kubectl(
        "delete",
        "validatingadmissionpolicybinding,validatingadmissionpolicy",
        name(),
        "--ignore-not-found");
    Steps.log(pod + " may be scheduled");
  }

  private Command tryBinding() {
    String binding =
        Json.fields(
                "apiVersion: v1, kind: Binding, metadata: {name: "
                    + pod
                    + "}, target: {name: none}")
            .toString();
    String path =
        "/api/v1/namespaces/%s/pods/%s/binding?dryRun=All".formatted(namespace.name(), pod);
    return Kube.attempt(binding, List.of("create", "--raw", path, "-f", "-"));
  }

  private String name() {
    return namespace.name() + "-" + pod;
  }
}
