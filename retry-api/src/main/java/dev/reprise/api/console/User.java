package dev.reprise.api.console;

import dev.reprise.api.access.Caller;
import dev.reprise.api.access.Role;

/** Tells templates which controls to offer. The operations behind them check again. */
public record User(Caller caller) {
  public String name() {
    return caller.name();
  }

  public boolean operates(String queue) {
    return caller.may(Role.OPERATOR, queue);
  }

  public boolean operatesAny() {
    return caller.maySomewhere(Role.OPERATOR);
  }

  public boolean administers(String queue) {
    return caller.may(Role.ADMIN, queue);
  }

  public boolean administersAny() {
    return caller.maySomewhere(Role.ADMIN);
  }

  public boolean administersAll() {
    return caller.mayEverywhere(Role.ADMIN);
  }
}
