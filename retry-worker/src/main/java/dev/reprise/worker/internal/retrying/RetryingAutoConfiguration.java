package dev.reprise.worker.internal.retrying;

import dev.reprise.worker.retrying.Retrying;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;

/** Makes {@link Retrying} work. It needs no broker. */
@AutoConfiguration
public final class RetryingAutoConfiguration {
  private RetryingAutoConfiguration() {}

  @Bean
  @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
  static RetryingPostProcessor repriseRetrying(BeanFactory beans, Environment environment) {
    return new RetryingPostProcessor(beans, environment);
  }
}
