/** What makes operators' actions exact: the jobs that were shown, and the calls already made. */
@NullMarked
package dev.reprise.store.action;

import org.jspecify.annotations.NullMarked;
