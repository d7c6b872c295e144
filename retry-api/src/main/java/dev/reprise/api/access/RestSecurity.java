package dev.reprise.api.access;

import dev.reprise.api.http.ProblemWriter;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.security.autoconfigure.actuate.web.servlet.EndpointRequest;
import org.springframework.boot.security.oauth2.server.resource.autoconfigure.OAuth2ResourceServerProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.oauth2.client.registration.ClientRegistrationRepository;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtTypeValidator;
import org.springframework.security.oauth2.server.resource.InvalidBearerTokenException;
import org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationProvider;
import org.springframework.security.web.AuthenticationEntryPoint;
import org.springframework.security.web.SecurityFilterChain;

/** REST takes bearer tokens and no cookies. Only health and metrics are open. */
@Configuration(proxyBeanMethods = false)
class RestSecurity {
  private static final String BEARER = "Bearer ";

  @Bean
  @Order(1)
  SecurityFilterChain restAccess(
      HttpSecurity http,
      AuthenticationManager bearerTokens,
      Callers callers,
      ProblemWriter problems) {
    AuthenticationEntryPoint refuse =
        (request, response, error) -> {
          response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
          problems.write(
              response,
              HttpStatus.UNAUTHORIZED,
              bearerToken(request) == null
                  ? "Send a token in the header 'Authorization: Bearer TOKEN'"
                  : "The token is not valid");
        };
    return http.securityMatchers(paths ->
            paths.requestMatchers("/v1/**").requestMatchers(EndpointRequest.toAnyEndpoint()))
        .authorizeHttpRequests(paths ->
            paths
                .requestMatchers(EndpointRequest.to("health", "prometheus"))
                .permitAll()
                .dispatcherTypeMatchers(DispatcherType.ASYNC)
                .permitAll()
                .requestMatchers(EndpointRequest.toAnyEndpoint())
                .access((proof, request) ->
                    new AuthorizationDecision(
                        callers
                            .of(proof.get())
                            .filter(caller -> caller.mayEverywhere(Role.ADMIN))
                            .isPresent()))
                .anyRequest()
                .authenticated())
        .oauth2ResourceServer(server ->
            server
                .bearerTokenResolver(RestSecurity::bearerToken)
                .authenticationManagerResolver(request -> bearerTokens)
                .authenticationEntryPoint(refuse))
        .exceptionHandling(errors -> errors.authenticationEntryPoint(refuse))
        .sessionManagement(
            sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
        .csrf(AbstractHttpConfigurer::disable)
        .build();
  }

  @Bean
  AuthenticationManager bearerTokens(
      StaticTokens tokens,
      Optional<JwtDecoder> decoder,
      Optional<ClientRegistrationRepository> providers,
      OAuth2ResourceServerProperties server) {
    if (tokens.isEmpty() && decoder.isEmpty() && providers.isEmpty()) {
      throw new AccessSettingsException(
          "The API has no credentials. Set REPRISE_API_TOKEN, or configure tokens or OIDC.");
    }
    if (decoder.isPresent() && server.getJwt().getAudiences().isEmpty()) {
      throw new AccessSettingsException(
          "Set spring.security.oauth2.resourceserver.jwt.audiences, or tokens meant for other services would be accepted.");
    }
    Optional<JwtAuthenticationProvider> jwts = decoder.map(JwtAuthenticationProvider::new);
    // The console's form takes no JWT, because its session would outlive the token.
    return proof ->
        tokens
            .authenticate(String.valueOf(proof.getCredentials()))
            .or(() ->
                jwts.filter(provider -> provider.supports(proof.getClass()))
                    .map(provider -> provider.authenticate(proof)))
            .orElseThrow(() -> new InvalidBearerTokenException("Unknown token"));
  }

  /** Spring takes only {@code JWT}, and RFC 9068 gives access tokens a type of their own. */
  @Bean
  JwtTypeValidator accessTokenTypes() {
    var types = new JwtTypeValidator("JWT", "at+jwt", "application/at+jwt");
    types.setAllowEmpty(true);
    return types;
  }

  /** Unlike Spring's resolver, this takes a token with any characters that a header can hold. */
  private static @Nullable String bearerToken(HttpServletRequest request) {
    String header = request.getHeader(HttpHeaders.AUTHORIZATION);
    return header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
        ? header.substring(BEARER.length()).strip()
        : null;
  }
}
