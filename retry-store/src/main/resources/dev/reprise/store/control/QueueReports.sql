-- name: queues
select * from queue
where name > :after and (:queues::text[] is null or name = any(:queues::text[]))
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
where l.queue = any(:queues::text[])
order by l.queue, l.type

-- name: activity
select queue, (millis(start) - :from) / :step as slot, accepted, succeeded, failed, died, lateness_max_ms
from queue_activity
where queue = any(:queues::text[]) and step = :step * interval '1 ms' and start >= from_millis(:from)
