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
  private static final long WORKER = 7;
  private static final Load.Receipt ACKNOWLEDGED = new Load.Receipt(0, MS);
  private static final Standing SUCCEEDED = new Standing("succeeded", 3);
  private static final Standing CANCELLED = new Standing("cancelled", 1);
  private static final Run FAILURE = run(2, 100, 110);
  private static final Run SUCCESS = run(3, 210, 220);

  /** Waits 100 ms before each of its two runs. */
  private static Script script(String queue, Script.Fate fate) {
    return new Script(1, 1, queue, 1, fate, 100, 0);
  }

  private static Run run(int attempt, long start, long end) {
    return new Run(1, attempt, start * MS, end * MS, true, WORKER);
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

  private static Set<Breach> judge(List<Story> stories, Freeze... freezes) {
    var verdict = new Verdict();
    new Checker(verdict, FIRST_FAULT, List.of(freezes), Duration.ofSeconds(1)).check(stories);
    return verdict.breaches();
  }

  private static Set<Breach> judgeCancelled(Standing answer, Standing end, Run... runs) {
    return judge(cancelled(answer, null, end, runs));
  }

  /** The cancel is asked for at 40 ms, and any answer comes at 50 ms. */
  private static List<Story> cancelled(
      Standing answer, Operator.Request replay, Standing end, Run... runs) {
    var cancel = new Operator.Request(40 * MS, answer == null ? Run.NEVER : 50 * MS, answer);
    Script script = script(Script.PLAIN, Script.Fate.SUCCEEDS);
    return List.of(new Story(script, ACKNOWLEDGED, List.of(runs), cancel, replay, null, end));
  }

  private static Freeze freeze(long process, long from, long until) {
    return new Freeze(process, from * MS, until * MS);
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
    assertThat(judge(SUCCEEDED, FAILURE, new Run(1, 3, 210 * MS, Run.NEVER, true, WORKER)))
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
  void aJobWhoseCancelWasAnsweredEndsCancelled() {
    assertThat(judgeCancelled(CANCELLED, new Standing("cancelled", 2), FAILURE)).isEmpty();
    assertThat(judgeCancelled(new Standing("cancelled", 2), SUCCEEDED, FAILURE, SUCCESS))
        .containsOnly(Breach.WRONG_END);
    assertThat(judgeCancelled(null, SUCCEEDED, FAILURE, run(3, 9000, 9001))).isEmpty();
  }

  @Test
  void noRunStartsOverTwoSecondsAfterACancelUnlessTheJobIsReplayed() {
    var end = new Standing("cancelled", 3);
    assertThat(judgeCancelled(CANCELLED, end, FAILURE, run(3, 2050, 9000))).isEmpty();
    Run late = run(3, 2051, 2052);
    assertThat(judgeCancelled(CANCELLED, end, FAILURE, late)).containsOnly(Breach.RUN_AFTER_CANCEL);
    var waiting = new Standing("waiting", 2);
    var replay = new Operator.Request(2000 * MS, 2100 * MS, waiting);
    assertThat(judge(cancelled(CANCELLED, replay, SUCCEEDED, FAILURE, late))).isEmpty();
    var laterReplay = new Operator.Request(3000 * MS, 3100 * MS, waiting);
    assertThat(judge(cancelled(CANCELLED, laterReplay, SUCCEEDED, FAILURE, late)))
        .containsOnly(Breach.RUN_AFTER_CANCEL);
  }

  @Test
  void onlyAFreezeThatCanHaveHeldTheRunExcusesIt() {
    var late = cancelled(CANCELLED, null, new Standing("cancelled", 2), run(2, 8000, 8001));
    assertThat(judge(late, freeze(WORKER, 1000, 7900))).isEmpty();
    assertThat(
            List.of(
                freeze(WORKER + 1, 1000, 7900),
                freeze(WORKER, -1, 7900),
                freeze(WORKER, 2100, 7900),
                freeze(WORKER, 1000, 5900)))
        .allSatisfy(other -> assertThat(judge(late, other)).containsOnly(Breach.RUN_AFTER_CANCEL));
  }

  @Test
  void aCancelledJobMayLackOutcomesOnlyAfterAFault() {
    var cancelled = cancelled(CANCELLED, null, CANCELLED, FAILURE, SUCCESS);
    assertThat(judge(cancelled)).isEmpty();
    var withoutFault = new Verdict();
    new Checker(withoutFault, Run.NEVER, List.of(), Duration.ZERO).check(cancelled);
    assertThat(withoutFault.breaches()).containsOnly(Breach.MISRECORDED);
  }

  @Test
  void severalAttemptsMayRunAgainAfterAFault() {
    assertThat(judge(SUCCEEDED, FAILURE, SUCCESS, run(2, 5000, 5010), run(3, 5110, 5120)))
        .isEmpty();
  }

  @Test
  void aHealthyJobStartsInTimeBesideAHungType() {
    assertThat(judgeHealthy(run(2, 1001, 1002))).isEmpty();
    assertThat(judgeHealthy(run(2, 1002, 1003))).containsOnly(Breach.NOT_ISOLATED);
  }

  private static Set<Breach> judgeHealthy(Run run) {
    Script healthy = Script.of(1, Script.FIRST_HEALTHY);
    var end = new Standing("succeeded", 2);
    return judge(List.of(new Story(healthy, ACKNOWLEDGED, List.of(run), null, null, null, end)));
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
    Story first = story(Script.ORDERED, SUCCEEDED, FAILURE, SUCCESS);
    List<Story> inTurn =
        List.of(first, story(Script.ORDERED, SUCCEEDED, run(2, 220, 230), run(3, 400, 410)));
    assertThat(judge(inTurn)).isEmpty();
    assertThat(
            judge(
                List.of(
                    first, story(Script.ORDERED, SUCCEEDED, run(2, 219, 230), run(3, 400, 410)))))
        .containsOnly(Breach.OUT_OF_ORDER);
  }

  @Test
  void aRepeatOfAnOrderedJobStartsBeforeTheNextInLineUnlessItsWorkerWasFrozen() {
    Story next = story(Script.ORDERED, SUCCEEDED, run(2, 2000, 2010), run(3, 2200, 2210));
    var before =
        List.of(story(Script.ORDERED, SUCCEEDED, FAILURE, SUCCESS, run(3, 1999, 2005)), next);
    assertThat(judge(before)).isEmpty();
    assertThat(Checker.repeatsOutOfTurn(before)).isOne();
    var after =
        List.of(story(Script.ORDERED, SUCCEEDED, FAILURE, SUCCESS, run(3, 2001, 2005)), next);
    assertThat(judge(after)).containsOnly(Breach.REPEATED_OUT_OF_TURN);
    assertThat(judge(after, freeze(WORKER, 200, 2000))).isEmpty();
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
