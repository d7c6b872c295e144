/** The handler that publishes each job to a Kafka topic again. */
@NullMarked
package dev.reprise.worker.internal.resend;

import org.jspecify.annotations.NullMarked;
