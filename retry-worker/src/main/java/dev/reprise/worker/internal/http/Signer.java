package dev.reprise.worker.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reprise.policy.InvalidFieldException;
import java.security.GeneralSecurityException;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs requests as the Standard Webhooks specification says. */
final class Signer {
  private static final String ALGORITHM = "HmacSHA256";

  private final SecretKeySpec key;

  Signer(String secret) {
    try {
      byte[] bytes = Base64.getDecoder().decode(secret.strip().replaceFirst("^whsec_", ""));
      key = new SecretKeySpec(bytes, ALGORITHM);
    } catch (IllegalArgumentException e) {
      throw new InvalidFieldException("http.signing-secret", "must be whsec_ followed by Base64");
    }
  }

  /** The value of {@code webhook-signature}. */
  String sign(String id, long epochSeconds, byte[] body) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(key);
      mac.update((id + "." + epochSeconds + ".").getBytes(UTF_8));
      return "v1," + Base64.getEncoder().encodeToString(mac.doFinal(body));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JVM has " + ALGORITHM, e);
    }
  }
}
