/** The schema registry's wire format and REST API. */
@NullMarked
package dev.reprise.content.registry;

import org.jspecify.annotations.NullMarked;
