package io.mirroredqueue.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.mirroredqueue.broker.snapshot.QueueId;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class WordingTest {
  @Test
  void onlyOneIsSingular() {
    assertThat(IntStream.of(0, 1, 2).mapToObj(number -> Wording.count(number, "pod")))
        .containsExactly("0 pods", "1 pod", "2 pods");
  }

  @Test
  void longListsAreCutAfterThree() {
    assertThat(Wording.some(List.of(1, 2, 3))).isEqualTo("1, 2, 3");
    assertThat(Wording.some(List.of(1, 2, 3, 4, 5))).isEqualTo("1, 2, 3 and 2 more");
  }

  @Test
  void queueNameCannotSteerATerminal() {
    assertThat(new QueueId("é", "a\033[2J\n")).hasToString("a\\u001b[2J\\u000a (vhost é)");
  }

  @Property(seed = "1")
  void printableTextHasNoControlCodes(@ForAll String text) {
    assertThat(Wording.printable(text).codePoints()).noneMatch(Character::isISOControl);
  }
}
