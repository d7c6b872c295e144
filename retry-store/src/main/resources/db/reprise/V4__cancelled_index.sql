-- Every pulse lists the jobs that were cancelled after their dispatch. A build that was cut short
-- leaves an invalid index behind.
drop index concurrently if exists pending_cancelled;
create index concurrently pending_cancelled on pending (claim) where cancelled;
