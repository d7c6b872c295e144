/** Removes jobs in any state with all that they left, and keeps them from coming back. */
@NullMarked
package dev.reprise.store.erase;

import org.jspecify.annotations.NullMarked;
