package dev.reprise.store;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Bounds on what producers can bring into being, and so on topics and metric labels.
 *
 * @param maxQueues the most queues that have jobs, but neither a worker nor settings
 * @param maxTypes the most types in one queue that have jobs but no handler
 * @param maxResends how often a record is republished and comes back before it stays dead
 */
@ConfigurationProperties(prefix = "reprise.store", ignoreUnknownFields = false)
public record StoreProperties(
    @DefaultValue("200") int maxQueues,
    @DefaultValue("100") int maxTypes,
    @DefaultValue("3") int maxResends) {}
