package dev.reprise.wire.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServiceClockTest {
  private static final Instant NOON = Instant.parse("2001-01-01T12:00:00Z");
  private static final Instant EARLIER = NOON.minus(Duration.ofDays(1));

  private long nanos;
  private final ServiceClock clock = new ServiceClock(() -> nanos);

  @ParameterizedTest
  @ValueSource(ints = {10, 250, 1000})
  void isSetBackOnlyByTenSecondsOfReadingsHoweverOftenTheyCome(int everyMillis) {
    clock.observe(NOON);
    for (int millis = everyMillis; millis < 10_000; millis += everyMillis) {
      nanos = millis * 1_000_000L;
      clock.observe(EARLIER.plusMillis(millis));
      assertThat(clock.millis()).isEqualTo(NOON.toEpochMilli() + millis);
    }

    nanos = 10_000_000_000L;
    clock.observe(EARLIER.plusSeconds(10));

    assertThat(clock.millis()).isEqualTo(EARLIER.plusSeconds(10).toEpochMilli());
  }

  @Test
  void theReadingsThatPiledUpDuringAFreezeDoNotSetItBack() {
    clock.observe(NOON);
    nanos = Duration.ofMinutes(5).toNanos();

    for (int second = 1; second < 300; second++) {
      clock.observe(NOON.plusSeconds(second));
      assertThat(clock.millis()).isEqualTo(NOON.plusSeconds(300).toEpochMilli());
    }
  }
}
