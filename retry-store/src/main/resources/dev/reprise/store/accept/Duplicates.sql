-- name: known
-- Where no job was ever erased, no name is hashed.
select place::int, stored, like_erased
from (select place,
             (select true from job where queue = u.queue and id = u.id limit 1) as stored,
             case when exists (select from erased_job)
               then (select true from erased_job where name = erased_name(u.queue, u.id) limit 1)
             end as like_erased
      from unnest(:queues, :ids) with ordinality as u(queue, id, place)
      offset 0) u
where stored or like_erased

-- name: erased
select place::int
from unnest(:queues, :ids, :otherIds, :unreadHeaders, :keys, :values)
       with ordinality as u(queue, id, other_id, unread_headers, key, value, place),
  lateral (select from erased_job
           where digest = any(array[erased_digest(convert_to(queue || '/' || id, 'UTF8'), key, value),
                                    erased_digest(convert_to(queue || '/' || other_id, 'UTF8'), key, value),
                                    erased_digest(unread_headers, key, value)])
           limit 1) e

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
