-- name: taken
select place::int
from unnest(:queues, :ids) with ordinality as u(queue, id, place),
     lateral (select from job where queue = u.queue and id = u.id limit 1) j

-- name: compare
-- An edited job is compared as it was accepted.
select place::int,
       u.key is not distinct from j.key
         and case when o.serial is null
               then (u.type, u.value) is not distinct from ((select type from lane where id = j.lane), j.value)
               else (u.type, u.value) is not distinct from (o.type, o.value)
             end,
       u.headers is not distinct from kept.headers,
       -- Only to look for a difference in their trace headers, which are small.
       case when u.headers is distinct from kept.headers
             and coalesce(length(kept.headers), 0) <= coalesce(length(u.headers), 0) + :traceBytes
         then coalesce(kept.headers, '')
       end,
       j.origin
from unnest(:queues, :ids, :types, :keys, :values, :headers)
       with ordinality as u(queue, id, type, key, value, headers, place),
     lateral (select * from job where queue = u.queue and id = u.id limit 1) j
     left join lateral (select * from job_original where serial = j.serial limit 1) o on true,
     lateral (select case when o.serial is null then j.headers else o.headers end as headers) kept
order by place

-- name: lock-unread
-- A replay locks the same row before it mends such a job.
select j.serial
from unnest(:queues, :ids) as u(queue, id),
     lateral (select serial from job where queue = u.queue and id = u.id and policy is null limit 1) j,
     lateral (select from dead where serial = j.serial limit 1 for update) d

-- name: rename
update job set id = :id where serial = :serial
