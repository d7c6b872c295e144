-- name: serial
select serial from job where queue = :queue and id = :id

-- name: load
select j.serial, j.queue, j.id, (select type from lane where id = j.lane) as type, j.policy, j.tags,
       j.then_types, j.ordered, j.origin, j.size, j.accepted_at,
       s.state, s.reason, s.attempts, s.attempts_before, s.due_at, s.deadline, s.ended_at,
       case
         when s.blocked then 'behind-another-job'
         when s.state = 'waiting' then
           (select hold from lane_hold where lane = j.lane and (hold = 'paused' or s.due_at <= now()))
       end as hold,
       d.cause,
       coalesce(d.error_name, a.error_name) as error_name,
       case when d.error_name is null then a.error_message else d.error_message end as error_message,
       (select edited_at from job_original where serial = j.serial) as edited_at,
       before.queue as before_queue, before.id as before_id,
       after.queue as after_queue, after.id as after_id
from unnest(:serials::bigint[]) with ordinality as u(serial, place)
     cross join lateral (select * from job where serial = u.serial limit 1) j
     cross join lateral (select * from job_state where serial = u.serial limit 1) s
     left join lateral (select * from dead where s.state = 'dead' and serial = u.serial limit 1) d on true
     left join lateral (select error_name, error_message from attempt
                        where serial = u.serial and error_name is not null
                        order by number desc limit 1) a on true
     left join lateral (select queue, id from job where serial = j.parent limit 1) before on true
     left join lateral (select queue, id from job where parent = u.serial limit 1) after on true
order by place

-- name: keys
select serial, key from job where serial = any(:serials) and length(key) <= :maxBytes
