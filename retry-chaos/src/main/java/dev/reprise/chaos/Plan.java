package dev.reprise.chaos;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * What one run does.
 *
 * @param faults in the order of their starts
 * @param outage how long Postgres, and then all of Kafka, stay down; zero for no such phase
 * @param wrongClocks whether a scheduler and a worker run ten minutes ahead, and another two behind
 * @param healthyWithin how soon after its due time a job must start beside a hung type
 * @param folder a new one, for logs, journals and the servers' data
 */
record Plan(
    long seed,
    int jobs,
    List<Fault> faults,
    int brokers,
    int workers,
    Duration outage,
    boolean wrongClocks,
    Duration healthyWithin,
    Path folder) {
  /** Deals faults from shuffled decks, so that each kind comes once before any comes again. */
  static List<Fault> deal(long seed, List<Fault> kinds, int count) {
    var random = new Random(seed);
    List<Fault> dealt = new ArrayList<>();
    while (dealt.size() < count) {
      List<Fault> deck = new ArrayList<>(kinds);
      Collections.shuffle(deck, random);
      dealt.addAll(deck);
    }
    return dealt.subList(0, count);
  }
}
