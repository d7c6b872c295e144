package dev.reprise.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ServiceClockTest {
  private static final Instant NOON = Instant.parse("2001-01-01T12:00:00Z");
  private static final Instant EARLIER = NOON.minus(Duration.ofDays(1));

  private final ServiceClock clock = new ServiceClock();

  @Test
  void neverPassesOnThisMachinesTime() {
    assertThat(clock.reading()).isEmpty();

    clock.observe(NOON);

    assertThat(clock.reading().orElseThrow()).isBetween(NOON, NOON.plusSeconds(3600));
  }

  @Test
  void isSetBackOnlyBySixteenReadingsInARow() {
    clock.observe(NOON);
    for (int reading = 0; reading < 15; reading++) {
      clock.observe(EARLIER);
    }
    assertThat(clock.millis()).isGreaterThanOrEqualTo(NOON.toEpochMilli());

    clock.observe(EARLIER);

    assertThat(clock.millis()).isBetween(EARLIER.toEpochMilli(), NOON.toEpochMilli() - 1);
  }
}
