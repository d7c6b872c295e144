/** Gives an application's own {@code @KafkaListener} methods durable retries. */
@NullMarked
package dev.reprise.worker.internal.listener;

import org.jspecify.annotations.NullMarked;
