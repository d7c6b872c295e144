package dev.reprise.api.console;

import static dev.reprise.embedded.StandInRegistry.framed;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import org.junit.jupiter.api.Test;

class MendPagesIT extends ConsoleTest {
  private static final String SET = "/status = value.status + \"<i>\"\r\n\r\n";

  private void dead(String id, byte[] value) {
    submit(
        "{'id': '%s', 'value': {'base64': '%s'}, 'policy': {'maxAttempts': 1}}"
            .formatted(id, Base64.getEncoder().encodeToString(value)));
  }

  @Test
  void aJobsPageShowsItsDecodedValueOrWhyNot() {
    int schema = REGISTRY.register(queue, "JSON", "{}");
    dead("known", framed(schema, "{\"status\": \"<b>\"}".getBytes(UTF_8)));
    dead("unknown", framed(9999, new byte[1]));
    signIn(OPERATOR);

    assertThat(page(jobPage("known"))).contains("JSON, schema " + schema, "&lt;b&gt;");
    assertThat(page(jobPage("unknown"))).contains("has no schema 9999", "00 00 00 27 0f 00");

    String edit = "/console/queues/" + queue + "/job/edit";
    String value =
        Base64.getEncoder().encodeToString(framed(schema, "{\"status\": \"<b>\"}".getBytes(UTF_8)));
    assertThat(
            html(
                sendForm(
                    edit,
                    "id",
                    "known",
                    "value",
                    value,
                    "base64",
                    "on",
                    "headers",
                    "[]",
                    "setFields",
                    SET),
                200))
        .contains("Before and after editing", "&lt;b&gt;&lt;i&gt;");
  }

  @Test
  void anEditOfFieldsIsShownBeforeItCanStart() {
    dead("a", "{\"status\": \"paid\"}".getBytes(UTF_8));
    dead("b", "{}".getBytes(UTF_8));
    signIn(OPERATOR);
    String path = "/console/dlq/replay";
    String selection = field(page(path + "?queue=" + queue), "selection");

    assertThat(html(sendForm(path, "selection", selection, "setFields", "/status value"), 400))
        .contains("must be like /status =", "/status value</textarea>")
        .doesNotContain("was.setFields");
    assertThat(html(sendForm(path, "selection", selection, "setFields", SET), 200))
        .contains("What the edit would do", "paid&lt;i&gt;", "which is missing", "was.setFields")
        .doesNotContain("<i>");
    assertThat(get("/v1/audit?queue=" + queue).body()).doesNotContain("replay.start");

    Reply started = sendForm(path, "selection", selection, "setFields", SET, "was.setFields", SET);
    assertThat(html(started, 200)).contains("0 of 2 jobs replayed");
  }
}
