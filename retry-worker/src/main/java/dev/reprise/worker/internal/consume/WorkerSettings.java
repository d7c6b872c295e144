package dev.reprise.worker.internal.consume;

import dev.reprise.wire.internal.Topics;
import java.time.Duration;
import java.util.function.ToIntFunction;

/**
 * How a worker runs.
 *
 * @param name shown in each attempt's history
 * @param concurrency the calls to handlers that may run at once, by queue
 * @param maxBufferedBytes beyond this many bytes of unfinished jobs, reading pauses
 * @param drainTimeout how long stopping waits for running attempts
 */
public record WorkerSettings(
    String name,
    Topics topics,
    ToIntFunction<String> concurrency,
    long maxBufferedBytes,
    Duration drainTimeout,
    boolean virtualThreads) {}
