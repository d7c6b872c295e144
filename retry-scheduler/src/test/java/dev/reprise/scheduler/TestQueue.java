package dev.reprise.scheduler;

import static dev.reprise.scheduler.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reprise.scheduler.runtime.TopicCatalog;
import dev.reprise.wire.Payload;
import dev.reprise.wire.internal.Dispatch;
import dev.reprise.wire.internal.Outcome;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** One queue, as a test feeds and reads it. */
record TestQueue(Rig rig, String name) {

  /** Publishes a job with headers such as {@code "backoff=1s"}. */
  void submit(String id, String... headers) {
    submit(id, new Payload(null, id.getBytes(UTF_8), List.of()), headers);
  }

  void submit(String id, Payload payload, String... headers) {
    rig.send(record(id, payload, headers));
  }

  ProducerRecord<byte[], byte[]> record(String id, Payload payload, String... headers) {
    var record = payload.toRecord(rig.topics.jobs(), 0);
    Stream.concat(Stream.of("queue=" + name, "id=" + id), Stream.of(headers))
        .map(header -> header.split("=", 2))
        .forEach(header -> record.headers().add("reprise-" + header[0], header[1].getBytes(UTF_8)));
    return record;
  }

  void submitMany(int jobs, String... headers) {
    IntStream.range(0, jobs).forEach(i -> submit("job-" + i, headers));
  }

  void set(String assignment) {
    rig.sql("update queue set " + assignment + " where name = ?", name).update();
  }

  FakeWorker worker(Function<Dispatch, Outcome> handler) {
    rig.awaitWindows(name, window -> true);
    eventually().until(() -> rig.bean(TopicCatalog.class).provide(name));
    return new FakeWorker(rig, name, handler);
  }

  /** The state, with the reason if there is one, as in {@code dead exhausted}. */
  String state(String id) {
    return rig.sql(
            "select concat_ws(' ', state, reason) from job join job_state using (serial)"
                + " where queue = ? and id = ?",
            name,
            id)
        .query(String.class)
        .optional()
        .orElse("absent");
  }

  void awaitState(String id, String state) {
    eventually().untilAsserted(() -> assertThat(state(id)).as(id).isEqualTo(state));
  }

  /** From the counts that triggers keep. */
  long count(String state) {
    return rig.sql(
            "select coalesce(sum(jobs), 0) from lane_count c join lane l on l.id = c.lane"
                + " where queue = ? and state = ?",
            name,
            state)
        .query(Long.class)
        .single();
  }

  void awaitCount(String state, long jobs) {
    eventually().untilAsserted(() -> assertThat(count(state)).as(state).isEqualTo(jobs));
  }

  /** The dead jobs' reasons, in the order in which the jobs were accepted. */
  List<String> deaths() {
    return ofDead("reason");
  }

  List<String> deadValues() {
    return ofDead("convert_from(value, 'UTF8')");
  }

  private List<String> ofDead(String column) {
    return rig.sql(
            "select "
                + column
                + " from dead join job using (serial) where queue = ? order by serial",
            name)
        .query(String.class)
        .list();
  }

  String deathMessage(String id) {
    return rig.sql("select error_message from dead where serial = ?", serial(id))
        .query(String.class)
        .single();
  }

  long serial(String id) {
    return rig.sql("select serial from job where queue = ? and id = ?", name, id)
        .query(Long.class)
        .single();
  }

  /** Each attempt as its number, outcome and error. */
  List<String> history(String id) {
    return rig.sql(
            "select concat_ws(' ', number, outcome, error_name) from attempt where serial = ?"
                + " order by number",
            serial(id))
        .query(String.class)
        .list();
  }

  List<String> holds() {
    return rig.sql(
            "select hold from lane_hold h join lane l on l.id = h.lane"
                + " where queue = ? and hold is not null",
            name)
        .query(String.class)
        .list();
  }
}
