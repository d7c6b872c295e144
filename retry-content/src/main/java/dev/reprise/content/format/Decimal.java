package dev.reprise.content.format;

/** A number that is no {@code long}, in JSON's notation and with the digits that it came with. */
public record Decimal(String text) {}
