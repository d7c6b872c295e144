package dev.reprise.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.content.registry.Part;
import dev.reprise.content.registry.RegistryProperties;
import dev.reprise.embedded.StandInRegistry;
import dev.reprise.wire.Header;
import dev.reprise.wire.Payload;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A registry and its client, shared by the tests that leave it running. */
final class Fixtures {
  static final StandInRegistry REGISTRY = new StandInRegistry();
  static final Contents CONTENTS = contents(REGISTRY.url());

  private Fixtures() {}

  static Contents contents(URI registry) {
    return new Contents(new RegistryProperties(registry, null, null, null, Duration.ofSeconds(30)));
  }

  static Payload valued(byte[] value, Header... headers) {
    return new Payload(null, value, List.of(headers));
  }

  static Payload valued(String value) {
    return valued(value.getBytes(UTF_8));
  }

  static byte[] set(byte[] value, String pointer, String expression) {
    return CONTENTS.editor(Map.of(pointer, expression), List.of()).apply(valued(value));
  }

  static byte[] remove(byte[] value, String... pointers) {
    return CONTENTS.editor(Map.of(), List.of(pointers)).apply(valued(value));
  }

  static Decoded decoded(byte[] value) {
    return CONTENTS.decode(valued(value), Part.VALUE);
  }

  /** The same bytes, with a few changed, and perhaps cut short. The first five stay. */
  static byte[] damaged(byte[] value, Random random) {
    byte[] copy = value.clone();
    for (int i = random.nextInt(1, 4); i > 0; i--) {
      copy[random.nextInt(5, copy.length)] = (byte) random.nextInt();
    }
    return random.nextBoolean() ? copy : Arrays.copyOf(copy, random.nextInt(5, copy.length));
  }
}
