-- name: lock
select (select true from pending where serial = :serial for update),
       (select true from dead where serial = :serial for update),
       (select true from finished where serial = :serial for update)

-- name: version
select state, attempts, case when state <> 'cancelled' then due_at end as due_at, ended_at
from job_state
where serial = :serial

-- name: lock-unfinished
select serial from pending
where serial = any(:serials) and not cancelled
  and (:queues::text[] is null or lane = any(array(select id from lane where queue = any(:queues::text[]))))
order by serial
for update
