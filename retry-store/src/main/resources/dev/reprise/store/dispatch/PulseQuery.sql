-- name: read
-- The transaction's time is no later than its snapshot. A range of claims leads every plan to the
-- index of cancelled jobs.
select millis(date_trunc('milliseconds', now())), clock_timestamp(),
       array(select name from queue where paused),
       array(select name from queue
             where rate_per_second is not null or max_in_flight is not null or breaker_enabled),
       array(select serial || '.' || turn from pending where cancelled and claim >= 0
             union all
             select ticket from erased_job where ticket is not null and erased_at > now() - interval '1 hour'
             limit :most)

-- name: queues-with-cancelled
select distinct queue from lane
where id = any(array(select lane from pending where cancelled and claim >= 0))
