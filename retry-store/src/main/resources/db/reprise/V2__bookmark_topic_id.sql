-- Behind a backup, a longer wait for the lock would hold up the schedulers that are still running.
set local lock_timeout = '500ms';

-- Which topic of that name the offset belongs to: the lower half of Kafka's topic id. It is null in
-- a row that was saved before the column existed.
alter table bookmark add column topic_id bigint;
