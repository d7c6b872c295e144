package dev.reprise.internal.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.wire.internal.Outage;
import org.junit.jupiter.api.Test;

class RecoveryTest {
  @Test
  void aNewConsumersFirstPollsDoNotEndTheOutage() {
    var outage = new Outage("Reading");
    outage.failed(new IllegalStateException("corrupt record"));
    var recovery = new Recovery(outage, () -> true);

    recovery.polled();
    recovery.polled();

    assertThat(outage.problem()).isPresent();
  }
}
