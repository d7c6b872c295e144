-- name: append
copy attempt (serial, number, outcome, due_at, started_at, ended_at, worker, error_name,
              error_message, trace, result)
from stdin (format binary)

-- name: store-traces
insert into stack_trace (id, text)
select unnest(:ids), unnest(:texts)
on conflict do nothing

-- name: drop-traces
update attempt set trace = null
where ctid = any(array(
  select (select ctid from attempt where serial = u.serial and number = u.number and trace is not null)
  from unnest(:serials, :numbers) as u(serial, number)))
