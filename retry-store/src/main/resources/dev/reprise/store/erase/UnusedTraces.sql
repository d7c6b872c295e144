-- name: page
select id, (select true from attempt where trace = t.id limit 1)
from stack_trace t
where id > :after
order by id
limit :limit

-- name: lock
-- An attempt that is being stored may have found its trace there, and rely on it. Outcomes queue up
-- behind this lock, so it is not waited for long.
set local lock_timeout = '2s';
lock stack_trace in share row exclusive mode

-- name: delete
delete from stack_trace t
where id = any(:ids) and (select true from attempt where trace = t.id limit 1) is null
