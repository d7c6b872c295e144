/** What Reprise's own services share about their configuration. Not for users. */
@NullMarked
package dev.reprise.config;

import org.jspecify.annotations.NullMarked;
