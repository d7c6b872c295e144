package dev.reprise.worker.internal.command;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running program and everything that it starts. A process can lose its parent, leave its group
 * or clear its environment, so it is looked for by all three.
 */
final class ProcessTree {
  private static final Logger LOG = LoggerFactory.getLogger(ProcessTree.class);
  private static final String MARK = "REPRISE_RUN";

  /** A process may start another between being found and being killed. */
  private static final int MAX_SWEEPS = 20;

  private final Platform platform;
  private final String run = UUID.randomUUID().toString();
  private final Process root;
  private final Instant started;

  /** Starts the builder's command, which begins with the platform's group starter. */
  ProcessTree(ProcessBuilder builder, Platform platform) throws IOException {
    this.platform = platform;
    builder.environment().put(MARK, run);
    root = builder.start();
    // The system's own record, since the clock may have been set. It is gone if the program is.
    started = startOf(root.toHandle());
  }

  Process root() {
    return root;
  }

  void kill() {
    // The id of a program that has ended may be another's by now.
    List<ProcessHandle> descendants = root.isAlive() ? root.descendants().toList() : List.of();
    try {
      // Java cannot signal a group. Its id is not given out again while it has a member.
      Process kill = new ProcessBuilder("sh", "-c", "kill -s KILL -- -" + root.pid()).start();
      // Unlike waitFor, this outlasts an interrupt, and unlike onExit it needs no pooled thread.
      kill.getErrorStream().transferTo(OutputStream.nullOutputStream());
      int sweeps = 1;
      while (killMarked() && sweeps < MAX_SWEEPS) {
        sweeps++;
      }
    } catch (IOException e) {
      LOG.warn("Could not kill all that process {} started: {}", root.pid(), e.toString());
    }
    root.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  /** Gives whether there were any. */
  private boolean killMarked() throws IOException {
    List<ProcessHandle> younger =
        ProcessHandle.allProcesses().filter(each -> !startOf(each).isBefore(started)).toList();
    List<ProcessHandle> marked = platform.having(MARK + "=" + run, younger);
    marked.forEach(ProcessHandle::destroyForcibly);
    return !marked.isEmpty();
  }

  private static Instant startOf(ProcessHandle process) {
    return process.info().startInstant().orElse(Instant.MIN);
  }
}
