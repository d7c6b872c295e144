-- name: queues
insert into queue (name, workers) select 'queue-' || n, 2 from generate_series(1, 199) n;
insert into lane (queue, type)
select name, 'type-' || n from queue, generate_series(1, 5) n where name <> 'default' order by 1, 2;
insert into queue_activity
select name, step, start - n * step, 100 * random(), 90 * random(),
       30 * random(), 2 * random(), 80 * random()
from queue, chart_step, generate_series(0, 61) n;
insert into audit (actor, action, queue, target)
select 'admin', 'job.cancel', 'queue-' || 1 + n % 199, 'job-' || n from generate_series(1, 100000) n;
create table seed (jobs int, epoch bigint);
insert into seed values (:jobs, millis(now() - interval '1 day'));
-- Job n was accepted n milliseconds after the epoch. Every other one is in the default queue.
create view seeded as
select n, serial_at(from_millis(epoch)) + (n::bigint << 22) as serial, from_millis(epoch + n) as at,
       case when n % 2 = 0 then 1 else 2 + n / 10 % 995 end as lane,
       case when n % 5 < 2 then 'waiting' when n % 5 < 4 then 'succeeded' else 'dead' end as state,
       'http-50' || n % 3 as error
from seed, generate_series(1, jobs) n

-- name: jobs
insert into job (serial, accepted_at, lane, size, queue, id, policy, tags, key, value)
select serial, at, lane, 256, (select queue from lane where id = lane), 'job-' || n,
       'backoff=fixed(1d)', case when n % 100 = 0 then '{tagged}'::text[] end,
       convert_to('key-' || n, 'UTF8'), convert_to(repeat(md5(n::text), 8), 'UTF8')
from seeded;
insert into job_tag select 'tagged', serial from seeded where n % 100 = 0

-- name: states
insert into attempt (serial, ended_at, number, outcome, error_name, error_message)
select serial, at, 1, 'failed', error, 'Service Unavailable' from seeded;
insert into pending (serial, due_at, lane, turn, attempts, attempts_before, size, tier, claim)
select serial, at + interval '2 days', lane, 0, 1, 0, 256, 0, case when n % 500 = 1 then 0 end
from seeded where state = 'waiting';
insert into finished (serial, ended_at, lane, turn, attempts, state)
select serial, at, lane, 0, 1, state from seeded where state = 'succeeded';
insert into dead (serial, died_at, cause, lane, turn, attempts, reason, error_name, error_message)
select serial, at, lane * 10 + n % 3, lane, 0, 1, 'exhausted', error, 'Service Unavailable'
from seeded where state = 'dead'

-- name: long-history
insert into stack_trace (id, text)
select n, repeat(E'\tat com.example.billing.Gateway.charge(Gateway.java:' || n || E')\n', 280)
from generate_series(1, 25) n;
insert into attempt (serial, number, outcome, due_at, started_at, ended_at, worker, error_name,
                     error_message, trace)
select serial, number, 'failed', at, at, at, 'worker-1', 'http-503', repeat('Unavailable. ', 150),
       case when number > 9975 then number - 9975 end
from (select * from seeded where n = 10 limit 1) job, generate_series(2, 10000) number;
update pending set attempts = 10000 where serial = (select serial from seeded where n = 10 limit 1)

-- name: epoch
select epoch from seed
