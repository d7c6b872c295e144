/** What the schedulers' and the workers' Kafka consumers share. Not for applications. */
@NullMarked
package dev.reprise.consumer;

import org.jspecify.annotations.NullMarked;
