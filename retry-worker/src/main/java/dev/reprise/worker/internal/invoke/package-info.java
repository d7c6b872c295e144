/** Calls handlers, and turns what they return or throw into results. Needs no broker. */
@NullMarked
package dev.reprise.worker.internal.invoke;

import org.jspecify.annotations.NullMarked;
