/** CEL expressions over a payload, with a limit on their cost. */
@NullMarked
package dev.reprise.content.expression;

import org.jspecify.annotations.NullMarked;
