package dev.reprise.chaos;

import java.util.Locale;

/** The kinds of fault. */
enum Fault {
  KILL_SCHEDULER,
  KILL_WORKER,
  KILL_API,
  KILL_POSTGRES,
  KILL_BROKER,
  FREEZE_SCHEDULER,
  FREEZE_WORKER,
  FREEZE_POSTGRES,
  FREEZE_BROKER,
  CUT_SCHEDULER_POSTGRES,
  STALL_SCHEDULER_POSTGRES,
  CUT_SCHEDULER_KAFKA,
  STALL_SCHEDULER_KAFKA,
  CUT_WORKER_KAFKA,
  STALL_WORKER_KAFKA,
  RESTART_WORKER,
  RESTART_BROKER,
  DELETE_OUTCOME_TOPIC,
  DELETE_TIER_TOPIC,
  ADD_PARTITIONS;

  /** The name on the command line and in the report. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
