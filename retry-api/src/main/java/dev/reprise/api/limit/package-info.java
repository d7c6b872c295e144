/** Bounds on the connections and memory that callers can take, and the refusal of the excess. */
@NullMarked
package dev.reprise.api.limit;

import org.jspecify.annotations.NullMarked;
