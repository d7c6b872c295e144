-- name: latest
select (extract(epoch from died_at) * 1000000)::bigint, serial
from dead_selected(:causes, :id, :message, :tag, :key, :from, :to, :ofReplay,
                   :term, :termKey, :keyQueues, :traceId, :scan, :scanPage,
                   :takenAt::timestamptz, :nextXid::text::xid, :running::text::xid[])
where :at::bigint is null
   or (died_at, -serial) < ('epoch'::timestamptz + :at::bigint * interval '1 microsecond', -(:serial::bigint))
order by died_at desc, -serial desc
limit :limit

-- name: whole-groups
select cause, jobs, first.died_at as first_seen, last.died_at as last_seen, last.serial as sample
from (select cause, sum(jobs)::bigint as jobs
      from cause_count
      where :causes::bigint[] is null or cause = any(:causes::bigint[])
      group by cause
      having sum(jobs) > 0 and (sum(jobs), cause) < (:afterJobs, :afterCause)
      order by 2 desc, 1 desc
      limit :limit) g,
     -- A range, so that no plan walks dead_by_age in search of the cause.
     lateral (select died_at from dead where cause between g.cause and g.cause
              order by cause, died_at limit 1) first,
     lateral (select died_at, serial from dead where cause between g.cause and g.cause
              order by cause desc, died_at desc limit 1) last
order by jobs desc, cause desc

-- name: parts-of-groups
select cause, count(*) as jobs, min(died_at) as first_seen, max(died_at) as last_seen,
       max(serial) as sample
from dead_selected(:causes, :id, :message, :tag, :key, :from, :to, :ofReplay,
                   :term, :termKey, :keyQueues, :traceId, :scan, :scanPage,
                   :takenAt::timestamptz, :nextXid::text::xid, :running::text::xid[])
group by cause
having (count(*), cause) < (:afterJobs, :afterCause)
order by 2 desc, 1 desc
limit :limit

-- name: count
select queue, type, origin_topic, jobs
from (select lane, origin_topic, count(*) as jobs
      from dead_selected(:causes, :id, :message, :tag, :key, :from, :to, :ofReplay,
                   :term, :termKey, :keyQueues, :traceId, :scan, :scanPage,
                   :takenAt::timestamptz, :nextXid::text::xid, :running::text::xid[])
      group by 1, 2) d
     join lane on lane.id = d.lane
order by 1, 2, 3

-- name: forbid-sorting
-- All pages together then walk the table once, whatever its statistics say.
set local enable_sort = off

-- name: page
select serial
from dead_selected(:causes, :id, :message, :tag, :key, :from, :to, :ofReplay,
                   :term, :termKey, :keyQueues, :traceId, :scan, :scanPage,
                   :takenAt::timestamptz, :nextXid::text::xid, :running::text::xid[])
where serial > :after
order by serial
limit :limit

-- name: snapshot
select clock_timestamp() as taken_at, pg_snapshot_xmax(s)::xid::text as next_xid,
       array(select x::xid from pg_snapshot_xip(s) x)::text as running
from pg_current_snapshot() s

-- name: unchanged
select serial from dead
where serial = any(:serials)
  and death_in_snapshot(xmin, died_at, :takenAt::timestamptz, :nextXid::text::xid, :running::text::xid[])

-- name: lock
select serial from dead where serial = any(:serials) order by serial for update

-- name: pages-of-scan
select pages from scan where id = :scan
