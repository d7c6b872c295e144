package dev.reprise.standalone;

import dev.reprise.embedded.Ports;

/**
 * Starts the product in the working folder and ends once it is ready. The launcher has the JVM keep
 * the classes that this loads in an AOT cache.
 */
final class TrainingRun {
  private TrainingRun() {}

  static void main() {
    Standalone.main(
        new String[] {"demo", "--http-port=" + Ports.free(), "--kafka-port=" + Ports.free()});
    System.exit(0);
  }
}
