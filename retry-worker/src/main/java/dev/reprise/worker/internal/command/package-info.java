/** The handler that runs a configured program for each job. */
@NullMarked
package dev.reprise.worker.internal.command;

import org.jspecify.annotations.NullMarked;
