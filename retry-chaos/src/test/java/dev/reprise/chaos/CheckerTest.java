package dev.reprise.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Stories that keep the promises, and the smallest changes that break each. */
class CheckerTest {
  private static final long MS = 1_000_000;
  private static final long FIRST_FAULT = 1000 * MS;
  private static final Load.Receipt ACKNOWLEDGED = new Load.Receipt(0, MS);
  private static final Standing SUCCEEDED = new Standing("succeeded", 3);
  private static final Run FAILURE = run(2, 100, 110);
  private static final Run SUCCESS = run(3, 210, 220);

  /** Waits 100 ms before each of its two runs. */
  private static Script script(String queue, Script.Fate fate) {
    return new Script(1, 1, queue, 1, fate, 100, 0);
  }

  private static Run run(int attempt, long start, long end) {
    return new Run(1, attempt, start * MS, end * MS, true);
  }

  private static Story story(String queue, Standing standing, Run... runs) {
    return new Story(
        script(queue, Script.Fate.SUCCEEDS),
        ACKNOWLEDGED,
        List.of(runs),
        null,
        null,
        null,
        standing);
  }

  private static Set<Breach> judge(Standing standing, Run... runs) {
    return judge(List.of(story(Script.PLAIN, standing, runs)));
  }

  private static Set<Breach> judge(List<Story> stories) {
    var verdict = new Verdict();
    new Checker(verdict).check(stories, FIRST_FAULT);
    return verdict.breaches();
  }

  private static Set<Breach> judgeCancelled(Standing answer, Standing end, Run... runs) {
    var cancel = new Operator.Request(50 * MS, answer);
    return judge(
        List.of(
            new Story(
                script(Script.PLAIN, Script.Fate.SUCCEEDS),
                ACKNOWLEDGED,
                List.of(runs),
                cancel,
                null,
                null,
                end)));
  }

  @Test
  void aRepeatIsABreachOnlyBeforeTheFirstFault() {
    assertThat(judge(SUCCEEDED, FAILURE, SUCCESS)).isEmpty();
    assertThat(judge(SUCCEEDED, FAILURE, SUCCESS, run(3, 1001, 1002))).isEmpty();
    assertThat(judge(SUCCEEDED, FAILURE, SUCCESS, run(3, 900, 901)))
        .containsOnly(Breach.REPEATED_WITHOUT_FAULT);
  }

  @Test
  void aJobIsLostOnlyIfKafkaAcknowledgedIt() {
    assertThat(judge(null, new Run[0])).containsOnly(Breach.LOST);
    var refused = new Load.Receipt(0, Run.NEVER);
    assertThat(
            judge(
                List.of(
                    new Story(
                        script(Script.PLAIN, Script.Fate.SUCCEEDS),
                        refused,
                        List.of(),
                        null,
                        null,
                        null,
                        null))))
        .isEmpty();
  }

  @Test
  void aJobMustEndAsItsHandlersSaid() {
    assertThat(judge(new Standing("waiting", 2), FAILURE)).containsOnly(Breach.UNFINISHED);
    assertThat(judge(new Standing("succeeded", 2), FAILURE)).containsOnly(Breach.WRONG_END);
    assertThat(judge(new Standing("dead exhausted", 3), FAILURE, SUCCESS))
        .containsOnly(Breach.WRONG_END);
    assertThat(judge(new Standing("cancelled", 2), FAILURE)).containsOnly(Breach.WRONG_END);
  }

  @Test
  void runsAndRecordedAttemptsMustMatch() {
    assertThat(judge(SUCCEEDED, FAILURE)).containsOnly(Breach.NOT_RUN);
    assertThat(judge(SUCCEEDED, FAILURE, new Run(1, 3, 210 * MS, Run.NEVER, true)))
        .containsOnly(Breach.NOT_RUN);
    assertThat(judge(SUCCEEDED, FAILURE, SUCCESS, run(4, 400, 410)))
        .containsOnly(Breach.MISRECORDED, Breach.REOPENED);
  }

  @Test
  void aWaitCountsFromTheSendingOrFromTheRunBefore() {
    assertThat(judge(SUCCEEDED, run(2, 97, 110), SUCCESS)).containsOnly(Breach.EARLY);
    assertThat(judge(SUCCEEDED, FAILURE, run(3, 207, 220))).containsOnly(Breach.EARLY);
  }

  @Test
  void aCancelLetsOnlyTheAttemptUnderWayFinish() {
    var answer = new Standing("cancelled", 1);
    assertThat(judgeCancelled(answer, new Standing("cancelled", 2), FAILURE)).isEmpty();
    assertThat(judgeCancelled(answer, new Standing("cancelled", 3), FAILURE, SUCCESS))
        .containsOnly(Breach.REOPENED);
    assertThat(judgeCancelled(new Standing("cancelled", 2), SUCCEEDED, FAILURE, SUCCESS))
        .containsOnly(Breach.WRONG_END);
    assertThat(judgeCancelled(null, SUCCEEDED, FAILURE, SUCCESS)).isEmpty();
  }

  @Test
  void aJobThatWasSeenFinishedMustStaySo() {
    var seen = new Standing("dead exhausted", 2);
    var story =
        new Story(
            script(Script.PLAIN, Script.Fate.SUCCEEDS),
            ACKNOWLEDGED,
            List.of(FAILURE, SUCCESS),
            null,
            null,
            seen,
            SUCCEEDED);
    assertThat(judge(List.of(story))).containsOnly(Breach.REOPENED);
  }

  @Test
  void anOrderedJobWaitsForTheLastAttemptOfTheOneBefore() {
    Story first = story(Script.ORDERED, SUCCEEDED, FAILURE, SUCCESS, run(3, 2000, 2001));
    List<Story> inTurn =
        List.of(first, story(Script.ORDERED, SUCCEEDED, run(2, 220, 230), run(3, 400, 410)));
    assertThat(judge(inTurn)).isEmpty();
    assertThat(Checker.repeatsOutOfTurn(inTurn)).isOne();
    assertThat(
            judge(
                List.of(
                    first, story(Script.ORDERED, SUCCEEDED, run(2, 219, 230), run(3, 400, 410)))))
        .containsOnly(Breach.OUT_OF_ORDER);
  }

  @Test
  void theCapMayBeReachedButNotPassed() {
    Story capped = story(Script.CAPPED, SUCCEEDED, FAILURE, SUCCESS);
    assertThat(judge(Collections.nCopies(Script.CAP, capped))).isEmpty();
    assertThat(judge(Collections.nCopies(Script.CAP + 1, capped))).containsOnly(Breach.OVER_CAP);
  }

  @Test
  void aHoldUpCountsFromTheKillOrTheDueTimeWhicheverIsLater() {
    List<Story> stories = List.of(story(Script.PLAIN, SUCCEEDED, FAILURE, run(3, 7000, 7001)));
    assertThat(Summary.holdUp(stories, new Summary.Kill("", Duration.ZERO, 150 * MS, 9000 * MS)))
        .isEqualTo(6790 * MS);
    assertThat(Summary.holdUp(stories, new Summary.Kill("", Duration.ZERO, 1000 * MS, 9000 * MS)))
        .isEqualTo(6000 * MS);
  }
}
