/** Retries the methods of Spring beans in their own process. */
@NullMarked
package dev.reprise.worker.internal.retrying;

import org.jspecify.annotations.NullMarked;
