/** Reads a policy's times and errors, also for the services. Not for users. */
@NullMarked
package dev.reprise.policy.internal;

import org.jspecify.annotations.NullMarked;
