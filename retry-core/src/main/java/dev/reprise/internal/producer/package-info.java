/** How the client and the services write to Kafka. Not for use by applications. */
@NullMarked
package dev.reprise.internal.producer;

import org.jspecify.annotations.NullMarked;
