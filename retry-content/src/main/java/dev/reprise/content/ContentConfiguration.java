package dev.reprise.content;

import dev.reprise.content.registry.RegistryProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The bean {@link Contents}, for the scheduler and the API. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(RegistryProperties.class)
@Import(Contents.class)
public class ContentConfiguration {}
