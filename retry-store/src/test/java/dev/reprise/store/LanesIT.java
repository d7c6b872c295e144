package dev.reprise.store;

import static dev.reprise.store.TestStore.MAX_TYPES;
import static dev.reprise.store.TestStore.STORE;
import static dev.reprise.store.TestStore.race;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reprise.store.queue.Lane;
import dev.reprise.store.queue.Lanes;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a producer that puts ids into a queue's or a type's name can and cannot do. */
class LanesIT {
  private final Lanes lanes = STORE.lanes;

  private static void ageLanes(String queues) {
    STORE
        .sql("update lane set created_at = now() - interval '1 min' where queue like ?", queues)
        .update();
  }

  private static List<String> listedTypes(String queue) {
    return STORE
        .sql("select type from listed_lane where queue = ?", queue)
        .query(String.class)
        .list();
  }

  @Test
  void strayTypesAreBoundedNeverKeepAHandlerOutAndGoAwayOnceEmpty() {
    String queue = STORE.newLane().queue();
    race(4, thread -> IntStream.range(0, 3).forEach(i -> lanes.nearest(queue, "id-" + thread + i)));
    List<String> strays = listedTypes(queue).stream().filter(t -> t.startsWith("id-")).toList();
    assertThat(strays).hasSize(MAX_TYPES);
    assertThatThrownBy(() -> lanes.open(queue, "real")).hasMessageContaining("no handler");

    lanes.serve(queue, List.of("real"));
    assertThat(lanes.open(queue, "real").type()).isEqualTo("real");

    STORE.accept(lanes.open(queue, strays.getFirst()), 1, 0, null);
    ageLanes(queue);
    assertThat(listedTypes(queue)).containsExactlyInAnyOrder("t", "real", strays.getFirst());
    assertThat(lanes.open(queue, "later").type()).isEqualTo("later");
  }

  @Test
  void strayQueuesAreBoundedNeverKeepAWorkerOutAndGoAwayOnceEmpty() {
    ageLanes("%");
    List<Lane> strays = IntStream.range(0, 6).mapToObj(i -> lanes.nearest("id-" + i, "t")).toList();
    assertThat(strays)
        .extracting(Lane::queue)
        .containsExactly("id-0", "id-1", "id-2", "id-3", "default", "default");
    assertThatThrownBy(() -> lanes.open("real", "t")).hasMessageContaining("no worker");

    lanes.serve("real", List.of("t"));
    assertThat(lanes.open("real", "t").queue()).isEqualTo("real");

    STORE.accept(strays.getFirst(), 1, 0, null);
    STORE.sql("update queue set paused = true where name = 'id-1'").update();
    ageLanes("%");
    assertThat(
            STORE
                .sql("select name from listed_queue where name like 'id-%'")
                .query(String.class)
                .list())
        .containsExactlyInAnyOrder("id-0", "id-1");
    assertThat(lanes.open("later", "t").queue()).isEqualTo("later");
  }
}
