package dev.reprise.worker.internal.config;

import dev.reprise.worker.internal.command.CommandSettings;
import dev.reprise.worker.internal.http.HttpSettings;
import dev.reprise.worker.internal.resend.ResendSettings;
import org.jspecify.annotations.Nullable;

/**
 * One configured handler, of exactly one kind.
 *
 * @param queue The one queue to serve. By default, each of the worker's queues.
 * @param http Sends each job to a URL.
 * @param command Runs a program for each job.
 * @param kafka Publishes each job to a topic.
 */
public record HandlerProperties(
    @Nullable String queue,
    @Nullable HttpSettings http,
    @Nullable CommandSettings command,
    @Nullable ResendSettings kafka) {}
