/** Looks into payloads: filters them, decodes them and edits their fields. */
@NullMarked
package dev.reprise.content;

import org.jspecify.annotations.NullMarked;
