/** Error codes of the AWS SDK v2, for applications that use it. */
@NullMarked
package dev.reprise.internal.aws;

import org.jspecify.annotations.NullMarked;
