/** Sets up the worker in a Spring Boot application, from {@code reprise.worker.*}. */
@NullMarked
package dev.reprise.worker.internal.config;

import org.jspecify.annotations.NullMarked;
