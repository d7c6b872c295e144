/** Durable retries for a Spring Kafka listener. */
@NullMarked
package dev.reprise.worker.listener;

import org.jspecify.annotations.NullMarked;
