package dev.reprise.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.interfaces.RSAPrivateKey;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;
import org.springframework.security.oauth2.jwt.JwsHeader;
import org.springframework.security.oauth2.jwt.JwtClaimsSet;
import org.springframework.security.oauth2.jwt.JwtEncoder;
import org.springframework.security.oauth2.jwt.JwtEncoderParameters;
import org.springframework.security.oauth2.jwt.NimbusJwtEncoder;
import org.springframework.web.util.UriComponentsBuilder;
import tools.jackson.databind.json.JsonMapper;

/** An OpenID provider on loopback, at which ada, an operator, is always signed in. */
public final class OpenIdProvider {
  private final HttpServer server;
  private final JwtEncoder signer;

  public OpenIdProvider() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(2048);
      KeyPair keys = generator.generateKeyPair();
      var key = (RSAPublicKey) keys.getPublic();
      signer =
          NimbusJwtEncoder.withKeyPair(key, (RSAPrivateKey) keys.getPrivate())
              .jwkPostProcessor(jwk -> jwk.keyID("one"))
              .build();
      server.createContext(
          "/keys",
          call ->
              answer(
                  call, new JWKSet(new RSAKey.Builder(key).keyID("one").build()).toJSONObject()));
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
    server.createContext("/.well-known/openid-configuration", this::describe);
    server.createContext("/authorize", OpenIdProvider::authorize);
    server.createContext("/token", this::redeem);
    server.start();
  }

  Map<String, Object> springProperties() {
    return Map.of(
        "spring.security.oauth2.resourceserver.jwt.issuer-uri", issuer(),
        "spring.security.oauth2.resourceserver.jwt.audiences", "reprise",
        "spring.security.oauth2.client.provider.sso.issuer-uri", issuer(),
        "spring.security.oauth2.client.registration.sso.client-id", "reprise",
        "spring.security.oauth2.client.registration.sso.client-secret", "client-secret",
        "spring.security.oauth2.client.registration.sso.client-name", "Example SSO",
        "spring.security.oauth2.client.registration.sso.scope", "openid");
  }

  /** A valid token for ada with no roles, until the changes are made. */
  public String token(Consumer<JwtClaimsSet.Builder> changes) {
    return token("JWT", changes);
  }

  /** As the other {@code token}, with this {@code typ} in its header. */
  public String token(String type, Consumer<JwtClaimsSet.Builder> changes) {
    var header = JwsHeader.with(SignatureAlgorithm.RS256).type(type).build();
    var claims =
        JwtClaimsSet.builder()
            .issuer(issuer())
            .subject("ada")
            .audience(List.of("reprise"))
            .issuedAt(Instant.now())
            .expiresAt(Instant.now().plusSeconds(600));
    changes.accept(claims);
    return signer.encode(JwtEncoderParameters.from(header, claims.build())).getTokenValue();
  }

  private String issuer() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void describe(HttpExchange call) throws IOException {
    answer(
        call,
        Map.of(
            "issuer", issuer(),
            "jwks_uri", issuer() + "/keys",
            "authorization_endpoint", issuer() + "/authorize",
            "token_endpoint", issuer() + "/token",
            "subject_types_supported", List.of("public")));
  }

  /** The code is the nonce, which the ID token must carry. */
  private static void authorize(HttpExchange call) throws IOException {
    var query = UriComponentsBuilder.fromUri(call.getRequestURI()).build().getQueryParams();
    String back = URLDecoder.decode(query.getFirst("redirect_uri"), UTF_8);
    call.getResponseHeaders()
        .add(
            "Location",
            back + "?code=" + query.getFirst("nonce") + "&state=" + query.getFirst("state"));
    call.sendResponseHeaders(302, -1);
    call.close();
  }

  private void redeem(HttpExchange call) throws IOException {
    String form = new String(call.getRequestBody().readAllBytes(), UTF_8);
    String nonce =
        UriComponentsBuilder.newInstance().query(form).build().getQueryParams().getFirst("code");
    String identity =
        token(claims -> claims.claim("nonce", nonce).claim("roles", List.of("on-call")));
    answer(call, Map.of("access_token", "unused", "token_type", "Bearer", "id_token", identity));
  }

  private static void answer(HttpExchange call, Map<String, ?> json) throws IOException {
    call.getResponseHeaders().add("Content-Type", "application/json");
    call.sendResponseHeaders(200, 0);
    call.getResponseBody().write(JsonMapper.shared().writeValueAsBytes(json));
    call.close();
  }
}
