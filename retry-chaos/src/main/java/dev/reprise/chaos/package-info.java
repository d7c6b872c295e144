/** The fault run: real processes under load, faults from a seed, and a check of every promise. */
@NullMarked
package dev.reprise.chaos;

import org.jspecify.annotations.NullMarked;
