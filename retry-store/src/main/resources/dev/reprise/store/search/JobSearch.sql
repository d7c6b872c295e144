-- Each source of candidates gives its newest serials below :high. `cut` marks the last one of a
-- source that may have more.

-- name: serial-at
select serial_at(from_millis(:at))

-- name: most-jobs
select coalesce(sum(jobs), 0)
from lane_count c join lane l on l.id = c.lane
where (:queues::text[] is null or queue = any(:queues::text[]))
  and (:type::text is null or type = :type)
  and replace(state, 'blocked', 'waiting') = any(:states::text[])

-- name: all
select serial, row_number() over (order by serial desc) = :most as cut
from (select serial from job where serial >= :low and serial < :high
      order by serial desc limit :most) j

-- name: by-term
select serial, row_number() over (order by serial desc) = :most as cut
from (select distinct serial
      from jobs_known_as(:term, :termKey, :keyQueues, :traceId, :low, :high, :most) as serial
      order by serial desc limit :most) j

-- name: by-key
select serial, row_number() over (order by serial desc) = :most as cut
from jobs_with_key(:key, :low, :high, :most)

-- name: by-id
select j.serial, false as cut
from queue q, lateral (select serial from job where queue = q.name and id = :id limit 1) j
where j.serial >= :low and j.serial < :high

-- name: by-tag
select serial, row_number() over (order by serial desc) = :most as cut
from (select serial from job_tag where tag = :tag and serial >= :low and serial < :high
      order by serial desc limit :most) t

-- name: by-replay
select serial, row_number() over (order by serial desc) = :most as cut
from (select serial from job_action where replay = :ofReplay and serial >= :low and serial < :high
      order by serial desc limit :most) a

-- name: by-lane
-- One probe finds the newest job of each lane and state. The newer that is, the more jobs are read
-- there, so a thousand lanes cost little more than their probes.
with lanes as materialized (
  select id from lane
  where (:queues::text[] is null or queue = any(:queues::text[]))
    and (:type::text is null or type = :type)
), sources as materialized (
  select lanes.id, state, head, greatest(:most / row_number() over (order by head desc), 2) as most
  from lanes, unnest(array_remove(:states::text[], 'dispatched')) as state,
       newest_jobs(lanes.id, state, :low, :high, 1) as head
  order by head desc
  limit :most
), claimed as materialized (
  select serial, lane, cancelled from pending where :claimed and claim is not null
)
select serial, cut
from sources, lateral (select serial, row_number() over (order by serial desc) = most as cut
                       from newest_jobs(id, state, :low, :high, most) as serial) jobs
union all
select min(head), true from sources having count(*) = :most
union all
select serial, row_number() over (order by serial desc) = :most
from (select serial from claimed
      where lane = any(array(select id from lanes)) and serial >= :low and serial < :high
        and (:state::text is null or cancelled = (:state = 'cancelled'))
      order by serial desc limit :most) c

-- name: matching
select c.serial
from unnest(:serials::bigint[]) as c(serial)
where (:key::bytea is null and :queues::text[] is null and :type::text is null and :tag::text is null
         and :id::text is null
       or (select (:key::bytea is null or j.key = :key)
              and (:queues::text[] is null or j.queue = any(:queues::text[]))
              and (:id::text is null or j.id = :id)
              and (:tag::text is null or :tag = any(j.tags))
              and (:type::text is null or (select type from lane where id = j.lane) = :type)
           from job j where j.serial = c.serial))
  and (:reason::text is null and :cause::bigint is null
       or (select (:reason::text is null or reason = :reason)
              and (:cause::bigint is null or cause = :cause)
           from dead where serial = c.serial))
  and (:error::text is null and :message::text is null
       or coalesce(
            (select error_matches(error_name, error_message, :error, :message) is true
             from dead where serial = c.serial and error_name is not null),
            (select error_matches(error_name, error_message, :error, :message)
             from attempt where serial = c.serial and error_name is not null
             order by number desc limit 1)))
  and (:ofReplay::bigint is null
       or (select true from job_action where serial = c.serial and replay = :ofReplay limit 1))
  and (:state::text is null or (select state from job_state where serial = c.serial limit 1) = any(:states::text[]))
