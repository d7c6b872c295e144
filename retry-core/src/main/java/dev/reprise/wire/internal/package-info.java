/** What travels over Kafka between producers, schedulers and workers. Not for users. */
@NullMarked
package dev.reprise.wire.internal;

import org.jspecify.annotations.NullMarked;
