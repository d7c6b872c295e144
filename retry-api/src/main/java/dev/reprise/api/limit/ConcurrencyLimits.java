package dev.reprise.api.limit;

import com.zaxxer.hikari.HikariDataSource;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Gives searches a quarter of the pool's connections, and exports another. The rest stay free for
 * operators' actions and, in one process, for the scheduler.
 */
@Component
final class ConcurrencyLimits implements HandlerInterceptor, WebMvcConfigurer {
  private final Permits searches;
  private final Permits exports;

  ConcurrencyLimits(HikariDataSource pool) {
    int quarter = Math.ceilDiv(pool.getMaximumPoolSize(), 4);
    searches = new Permits(quarter, "searches");
    exports = new Permits(quarter, "exports");
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(this);
  }

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    limitOf(handler).ifPresent(limit -> limit.take(1, Permits.BRIEF));
    return true;
  }

  /** Spring calls this only where {@link #preHandle} returned. */
  @Override
  public void afterCompletion(
      HttpServletRequest request,
      HttpServletResponse response,
      Object handler,
      @Nullable Exception error) {
    limitOf(handler).ifPresent(limit -> limit.giveBack(1));
  }

  private Optional<Permits> limitOf(Object handler) {
    if (!(handler instanceof HandlerMethod route)) {
      return Optional.empty();
    }
    if (route.hasMethodAnnotation(Export.class)) {
      return Optional.of(exports);
    }
    return Arrays.stream(route.getMethodParameters())
            .anyMatch(parameter -> parameter.getParameterType().isAnnotationPresent(Search.class))
        ? Optional.of(searches)
        : Optional.empty();
  }
}
