/** A record as jobs carry it: its bytes, and where it came from. */
@NullMarked
package dev.reprise.wire;

import org.jspecify.annotations.NullMarked;
