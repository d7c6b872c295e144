/**
 * A worker's link to the schedulers: its Kafka clients, the pulses it hears, the outcomes it sends.
 */
@NullMarked
package dev.reprise.worker.internal.link;

import org.jspecify.annotations.NullMarked;
