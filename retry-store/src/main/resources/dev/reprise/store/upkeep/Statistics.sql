-- name: fold-lanes
-- Writer 0 holds the merged rows. Only one transaction at a time merges.
with old as (
  delete from lane_count
  where writer > 0 and writer >> 32 < (count_writer() >> 32) - 1
  returning lane, state, jobs)
insert into lane_count as c (writer, lane, state, jobs)
select 0, lane, state, sum(jobs) from old group by lane, state
on conflict (writer, lane, state) do update set jobs = c.jobs + excluded.jobs

-- name: fold-causes
with old as (
  delete from cause_count
  where writer > 0 and writer >> 32 < (count_writer() >> 32) - 1
  returning cause, lane, jobs)
insert into cause_count as c (writer, cause, lane, jobs)
select 0, cause, lane, sum(jobs) from old group by cause, lane
on conflict (writer, cause) do update set jobs = c.jobs + excluded.jobs
returning case when c.jobs = 0 then cause end

-- name: drop-causes
delete from cause_count where writer = 0 and cause = any(:causes) and jobs = 0

-- name: try-lock
select pg_try_advisory_xact_lock('lane_count'::regclass::int, 0)

-- name: add-activity
insert into queue_activity as m (queue, step, start, accepted, succeeded, failed, died, lateness_max_ms)
select unnest(:queues), step, start, unnest(:accepted), unnest(:succeeded),
       unnest(:failed), unnest(:died), unnest(:lateness)
from chart_step
on conflict (queue, step, start) do update
set accepted = m.accepted + excluded.accepted, succeeded = m.succeeded + excluded.succeeded,
    failed = m.failed + excluded.failed, died = m.died + excluded.died,
    lateness_max_ms = greatest(m.lateness_max_ms, excluded.lateness_max_ms)

-- name: expire-activity
delete from queue_activity where start < now() - 62 * step

-- name: levels
select q.name as queue, q.workers, q.paused,
       coalesce(sum(t.waiting + t.blocked), 0)::bigint as waiting,
       coalesce(sum(t.dispatched), 0)::bigint as dispatched,
       coalesce(sum(t.dead), 0)::bigint as dead,
       coalesce(sum(t.waiting) filter (where h.hold = 'paused'), 0)::bigint as held_paused,
       coalesce(sum(t.waiting) filter (where h.hold = 'no-worker'), 0)::bigint as held_no_worker,
       coalesce(sum(t.waiting) filter (where h.hold = 'breaker-open'), 0)::bigint as held_breaker,
       coalesce(sum(t.waiting) filter (where h.hold = 'limited'), 0)::bigint as held_limited,
       coalesce(sum(t.blocked), 0)::bigint as held_behind,
       count(*) filter (where q.breaker_enabled and l.breaker = 'open') as open_breakers
from queue q
  join listed_queue using (name)
  left join lane l on l.queue = q.name
  left join lane_total t on t.lane = l.id
  left join lane_hold h on h.lane = l.id
group by q.name

-- name: oldest-snapshot
-- Without pg_read_all_stats, other roles' start times are hidden, but not their snapshots' ages.
select coalesce(date_part('epoch', max(now() - xact_start)), 0) as seconds,
       coalesce(max(greatest(age(backend_xmin), age(backend_xid))), 0) as transactions
from pg_stat_activity
where datname = current_database() and (backend_xmin is not null or backend_xid is not null)
  and backend_type is distinct from 'autovacuum worker'
