/** Runs a queue's due jobs: when each may start, on which thread, and for how long. */
@NullMarked
package dev.reprise.worker.internal.run;

import org.jspecify.annotations.NullMarked;
