-- name: lock
select serial, lane, turn, attempts, attempts_before, millis(due_at), tier, millis(deadline), size,
       cancelled, claim, suspicion
from pending
where serial = any(:serials)
order by serial
for update

-- name: lock-lines
select lock_lines(:lanes)

-- name: start
insert into pending (serial, lane, turn, attempts, attempts_before, due_at, tier, deadline, size,
                     claim, order_key)
select serial, lane, turn, attempts, attempts_before, from_millis(due_at), tier,
       from_millis(deadline), size, claim,
       case when ordered then
         (select encode(substr(sha256(queue::bytea || '/'::bytea || coalesce(key, '')), 1, 16), 'hex')::uuid
          from job where job.serial = u.serial)
       end
from (select unnest(:serials) as serial, unnest(:lanes) as lane, unnest(:turns) as turn,
             unnest(:attempts) as attempts, unnest(:attemptsBefore) as attempts_before,
             unnest(:dueAts) as due_at, unnest(:tiers) as tier, unnest(:deadlines) as deadline,
             unnest(:sizes) as size, unnest(:claims) as claim, unnest(:ordered) as ordered) u

-- name: advance
update pending p
set turn = u.turn, attempts = u.attempts, due_at = from_millis(u.due_at), tier = u.tier,
    claim = u.claim, suspicion = u.suspicion,
    published_partition = null, published_offset = null, published_topic = null
from (select unnest(:serials) as serial, unnest(:turns) as turn, unnest(:attempts) as attempts,
             unnest(:dueAts) as due_at, unnest(:tiers) as tier, unnest(:claims) as claim,
             unnest(:suspicions) as suspicion) u
where p.serial = any(:serials) and p.serial = u.serial and p.turn = u.turn - 1 and not p.cancelled
  and p.attempts <= u.attempts

-- name: keep
update pending p
set attempts = u.attempts, due_at = from_millis(u.due_at)
from (select unnest(:serials) as serial, unnest(:turns) as turn, unnest(:attempts) as attempts,
             unnest(:dueAts) as due_at) u
where p.serial = any(:serials) and p.serial = u.serial and p.turn = u.turn and p.attempts < u.attempts

-- name: remove
delete from pending p
using (select unnest(:serials) as serial, unnest(:turns) as turn, unnest(:cancelled) as cancelled) u
where p.serial = any(:serials) and p.serial = u.serial and p.turn = u.turn
  and p.cancelled = u.cancelled

-- name: finish
copy finished (serial, lane, turn, attempts, state) from stdin (format binary)

-- name: die
with dying as materialized (
  select u.*, j.id, convert_from(j.origin, 'UTF8')::json ->> 'topic' as origin_topic
  from (select unnest(:serials) as serial, unnest(:causes) as cause, unnest(:lanes) as lane,
               unnest(:turns) as turn, unnest(:attempts) as attempts, unnest(:reasons) as reason,
               unnest(:errorNames) as error_name, unnest(:errorMessages) as error_message) u,
       lateral (select id, origin from job where serial = u.serial limit 1) j
), died as (
  insert into dead (serial, died_at, cause, lane, turn, attempts, reason, error_name, error_message,
                    origin_topic)
  select serial, now(), cause, lane, turn, attempts, reason, error_name, error_message, origin_topic
  from dying
)
insert into death_notice (died_at, lane, attempts, job_id, reason, error_name)
select now(), lane, attempts, id, reason, error_name from dying

-- name: mark-cancelled
-- The passed deadline ends the job if its dispatch is lost and no outcome ever comes.
update pending set cancelled = true, deadline = now() where serial = any(:serials)

-- name: run-now
update pending set due_at = least(due_at, now())
where serial = :serial and pending_state(claim, blocked) <> 'dispatched'
