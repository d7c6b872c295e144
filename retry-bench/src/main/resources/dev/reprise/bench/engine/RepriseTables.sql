-- name: store-jobs
insert into job (serial, accepted_at, lane, size, queue, id, policy, value)
select serial_at(from_millis(:epoch)) + (n::bigint << 22), from_millis(:epoch + n), 1, 256,
       'default', 'job-' || n, :policy, int4send(n) || substr(:noise, n % 4096 * 256 + 1, 252)
from generate_series(:first, :last) n;
analyze job

-- name: store-attempts
insert into attempt (serial, ended_at, number, outcome, error_name, error_message)
select serial_at(from_millis(:epoch)) + (n::bigint << 22), from_millis(:epoch + n), 1, 'failed',
       'http-503', 'Service Unavailable'
from generate_series(:first, :last) n

-- name: store-pending
insert into pending (serial, due_at, lane, turn, attempts, attempts_before, size, tier)
select serial_at(from_millis(:epoch)) + (n::bigint << 22), from_millis(:due), 1, 0, 1, 0, 256, 0
from generate_series(:first, :last) n;
analyze attempt, pending

-- name: counts
select coalesce(sum(waiting + blocked + dispatched), 0) as unfinished,
       coalesce(sum(succeeded), 0) as succeeded, coalesce(sum(dead), 0) as dead
from lane_total

-- name: queues-with-workers
select count(*) from queue where workers > 0

-- name: history
select count(*) as succeeded,
       coalesce(sum((select count(*) from attempt a where a.serial = f.serial)), 0) as attempts
from finished f
where state = 'succeeded' and millis(ended_at) >= :since

-- name: age-finished
update finished set ended_at = ended_at - interval '10 years'

-- name: bytes
select sum(pg_total_relation_size(relid)) from pg_stat_user_tables

-- name: flush
checkpoint
