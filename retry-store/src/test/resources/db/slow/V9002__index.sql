-- How a large table gets an index. It waits for every open transaction, and so for any of Flyway's.
create index concurrently on migrated_slowly (n);
