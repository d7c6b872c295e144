/** Retries within the process for a Spring bean's method. */
@NullMarked
package dev.reprise.worker.retrying;

import org.jspecify.annotations.NullMarked;
