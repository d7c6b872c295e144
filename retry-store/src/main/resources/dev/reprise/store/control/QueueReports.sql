-- name: queues
select * from queue
where name > :after and (:queues::text[] is null or name = any(:queues::text[]))
  and (:unlisted or name = any(array(select name from listed_queue)))
order by name
limit :limit

-- name: lanes
select l.queue, l.type, l.breaker, h.hold,
       coalesce(t.waiting + t.blocked, 0) as waiting, coalesce(t.dispatched, 0) as dispatched,
       coalesce(t.succeeded, 0) as succeeded, coalesce(t.ignored, 0) as ignored,
       coalesce(t.cancelled, 0) as cancelled, coalesce(t.dead, 0) as dead,
       case when t.waiting > 0 then
         first_due(l.id, '-infinity')
       end as first_due_at
from lane l join lane_hold h on h.lane = l.id left join lane_total t on t.lane = l.id
where l.queue = any(:queues::text[]) and l.id = any(array(select id from listed_lane))
order by l.queue, l.type

-- name: activity
select queue, (millis(start) - :from) / :step as slot, accepted, succeeded, failed, died, lateness_max_ms
from queue_activity
where queue = any(:queues::text[]) and step = :step * interval '1 ms' and start >= from_millis(:from)

-- name: retry-errors
-- The types share the sample, so that its cost does not grow with the backlog.
with lanes as materialized (
  select id, type from lane join lane_total t on t.lane = id
  where queue = :queue and t.waiting + t.blocked > 0
)
select type, error_name, count(*) as jobs, max(error_message) as message
from lanes,
     newest_jobs(id, 'waiting', 0, 9223372036854775807, greatest(:sample / (select greatest(count(*), 1) from lanes), 1)) as j(serial),
     lateral (select error_name, error_message from attempt where serial = j.serial
              order by number desc limit 1) a
where error_name is not null
group by type, error_name
order by 3 desc, 1, 2
limit :limit
