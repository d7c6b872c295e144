package dev.reprise.api.console;

import dev.reprise.api.http.Problems;
import dev.reprise.wire.internal.Text;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.oauth2.client.registration.ClientRegistrationRepository;
import org.springframework.security.oauth2.server.resource.InvalidBearerTokenException;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.LoginUrlAuthenticationEntryPoint;
import org.springframework.security.web.authentication.session.NullAuthenticatedSessionStrategy;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.security.web.header.writers.ReferrerPolicyHeaderWriter.ReferrerPolicy;
import org.springframework.security.web.savedrequest.CookieRequestCache;
import org.springframework.session.jdbc.PostgreSqlJdbcIndexedSessionRepositoryCustomizer;
import org.springframework.web.servlet.FlashMap;
import org.springframework.web.servlet.FlashMapManager;
import org.springframework.web.servlet.support.SessionFlashMapManager;

/** Sessions for the console, started with a static token or at an OpenID provider. */
@Configuration(proxyBeanMethods = false)
class ConsoleSecurity {
  static final String SIGN_IN = "/console/sign-in";
  private static final String HOME = "/console";
  private static final String CONTENT_POLICY =
      "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

  @Bean
  @Order(2)
  SecurityFilterChain consoleAccess(
      HttpSecurity http, Optional<ClientRegistrationRepository> providers, ProblemPage problems) {
    // These two live in cookies, so that a stranger's visit writes nothing to the database.
    var wantedPage = new CookieRequestCache();
    wantedPage.setRequestMatcher(
        request -> request.getMethod().equals("GET") && request.getServletPath().startsWith(HOME));
    // The CSRF token outlasts a sign-in, or signing in would break the forms of other tabs.
    http.csrf(csrf ->
            csrf.csrfTokenRepository(new CookieCsrfTokenRepository())
                .sessionAuthenticationStrategy(new NullAuthenticatedSessionStrategy()))
        .requestCache(cache -> cache.requestCache(wantedPage))
        .authorizeHttpRequests(paths ->
            paths
                .dispatcherTypeMatchers(DispatcherType.ERROR, DispatcherType.ASYNC)
                .permitAll()
                .requestMatchers(SIGN_IN, "/assets/**")
                .permitAll()
                .anyRequest()
                .authenticated())
        .formLogin(form ->
            form.loginPage(SIGN_IN)
                .passwordParameter("token")
                .defaultSuccessUrl(HOME)
                .failureHandler(ConsoleSecurity::refuse))
        .logout(out -> out.logoutUrl("/console/sign-out").logoutSuccessUrl(SIGN_IN))
        .exceptionHandling(errors ->
            errors
                .authenticationEntryPoint(new LoginUrlAuthenticationEntryPoint(SIGN_IN))
                .accessDeniedHandler((request, response, denied) ->
                    problems.render(
                        Problems.forbidden(
                            "The form has expired. Go back, reload the page and send it again."),
                        request,
                        response)))
        .headers(headers ->
            headers
                .contentSecurityPolicy(policy -> policy.policyDirectives(CONTENT_POLICY))
                .referrerPolicy(referrer -> referrer.policy(ReferrerPolicy.SAME_ORIGIN)));
    if (providers.isPresent()) {
      http.oauth2Login(oidc ->
          oidc.loginPage(SIGN_IN).defaultSuccessUrl(HOME).failureHandler(ConsoleSecurity::refuse));
    }
    return http.build();
  }

  /** Two requests of one session may add the same attribute at once. */
  @Bean
  PostgreSqlJdbcIndexedSessionRepositoryCustomizer sessionUpserts() {
    return new PostgreSqlJdbcIndexedSessionRepositoryCustomizer();
  }

  /** A form that is sent twice leads to one page, so an earlier notice would show up much later. */
  @Bean
  FlashMapManager flashMapManager() {
    return new SessionFlashMapManager() {
      @Override
      protected void updateFlashMaps(
          List<FlashMap> notices, HttpServletRequest request, HttpServletResponse response) {
        super.updateFlashMaps(
            new ArrayList<>(notices.subList(Math.max(0, notices.size() - 1), notices.size())),
            request,
            response);
      }
    };
  }

  private static void refuse(
      HttpServletRequest request, HttpServletResponse response, AuthenticationException why)
      throws IOException {
    boolean token = why instanceof InvalidBearerTokenException;
    if (!token) {
      LoggerFactory.getLogger(ConsoleSecurity.class)
          .warn(
              "A sign-in at the provider failed: {}",
              Text.oneLine(String.valueOf(why.getMessage()), 300));
    }
    response.sendRedirect(
        request.getContextPath() + SIGN_IN + "?refused=" + (token ? "token" : "provider"));
  }
}
