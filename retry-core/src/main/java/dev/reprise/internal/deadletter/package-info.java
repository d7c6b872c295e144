/** The dead letters that other frameworks write, and what it takes to send one back. */
@NullMarked
package dev.reprise.internal.deadletter;

import org.jspecify.annotations.NullMarked;
