/** What the schedulers' and the workers' Kafka consumers share. Not for applications. */
@NullMarked
package dev.reprise.internal.consumer;

import org.jspecify.annotations.NullMarked;
