-- Which topic of that name the offset belongs to: the lower half of Kafka's topic id. It is null in
-- a row that was saved before the column existed.
alter table bookmark add column topic_id bigint;
