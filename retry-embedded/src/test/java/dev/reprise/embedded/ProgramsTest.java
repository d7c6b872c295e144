package dev.reprise.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProgramsTest {
  private static final String PATH = "/no/such/folder:/bin";

  @Test
  void findsTheFirstNameThatIsThere() {
    assertThat(Programs.find(Map.of("PATH", PATH, "CI", "true"), "absent", "sh"))
        .contains(Path.of("/bin/sh"));
  }

  @Test
  void aMissingProgramFailsOnlyInCi() {
    assertThat(Programs.find(Map.of("PATH", PATH), "absent")).isEmpty();
    assertThatThrownBy(() -> Programs.find(Map.of("PATH", PATH, "CI", "true"), "absent"))
        .hasMessageStartingWith("Install absent");
  }
}
