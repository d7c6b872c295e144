package dev.reprise.chaos;

import tools.jackson.databind.JsonNode;

/**
 * A job as REST reports it.
 *
 * @param state with the reason if there is one, as in {@code dead exhausted}
 */
record Standing(String state, int attempts) {
  static Standing of(JsonNode job) {
    String reason = job.path("reason").isString() ? " " + job.path("reason").asString() : "";
    return new Standing(job.path("state").asString() + reason, job.path("attempts").asInt());
  }

  boolean isFinished() {
    return !state.equals("waiting") && !state.equals("dispatched");
  }

  @Override
  public String toString() {
    return state + " after " + attempts + " attempts";
  }
}
