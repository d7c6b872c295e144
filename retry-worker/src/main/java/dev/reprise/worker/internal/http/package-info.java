/** The handler that sends each job to a configured URL. */
@NullMarked
package dev.reprise.worker.internal.http;

import org.jspecify.annotations.NullMarked;
