/** Reads the tier topics as a member of each queue's group, and commits what is finished. */
@NullMarked
package dev.reprise.worker.internal.consume;

import org.jspecify.annotations.NullMarked;
