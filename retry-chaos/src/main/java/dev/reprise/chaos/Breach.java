package dev.reprise.chaos;

/** The ways in which a promise can break, each with its line in the report. */
enum Breach {
  LOST("1  acknowledged jobs that cannot be found"),
  UNFINISHED("1  jobs that never ended"),
  WRONG_END("1  jobs that ended otherwise than their handlers and the operator said"),
  NOT_RUN("2  recorded attempts that no handler finished"),
  MISRECORDED("2  attempts without exactly one true outcome"),
  EARLY("2  runs before they were due"),
  REPEATED_WITHOUT_FAULT("2  runs repeated with no fault, or in a rolling restart"),
  REOPENED("3  finished jobs that reopened"),
  OVER_LIMIT("3  jobs over their attempt limit"),
  BYTES_CHANGED("4  jobs whose bytes changed"),
  HELD_UP("5  hold-ups by a slow job, a bad record or a paused queue"),
  NOT_ISOLATED("5  healthy jobs that started late beside a hung type"),
  DEAD_DELETED("6  dead jobs that are gone"),
  OUT_OF_ORDER("   ordered jobs that started out of turn"),
  REPEATED_OUT_OF_TURN("   repeats of ordered jobs after the next in line had started"),
  RUN_AFTER_CANCEL("   runs that started over 2 s after their job's cancel"),
  OVER_CAP("   starts over the queue's cap"),
  UNHEALTHY("   services that died, hid an outage, or grew or flooded the log in one");

  final String line;

  Breach(String line) {
    this.line = line;
  }
}
