/** JSON, Avro and Protobuf, each read as the same kind of tree and edited in place. */
@NullMarked
package dev.reprise.content.format;

import org.jspecify.annotations.NullMarked;
