-- name: page
select serial, number, outcome, due_at, started_at, ended_at, worker, error_name, error_message, result,
       (select text from stack_trace where id = trace) as trace
from attempt
where serial = :serial and number > :after
order by number
limit :limit

-- name: of-jobs
select a.*, (select text from stack_trace where id = a.trace_id) as trace
from (select serial, number, outcome, due_at, started_at, ended_at, worker, error_name,
             error_message, result, trace as trace_id
      from attempt
      where serial = any(:serials) and (serial > :serial or number > :after)
      order by serial, number
      limit :limit) a
order by serial, number
