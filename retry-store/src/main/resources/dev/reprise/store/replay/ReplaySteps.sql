-- name: active
select id from replay
where state = 'running' or unfinished > 0 and stepped_at < now() - interval '500 ms'

-- name: lock
-- The interval keeps many schedulers from stepping more often than one.
select *, date_part('epoch', now() - stepped_at) as seconds
from replay
where id = :id
  and stepped_at < now() - case when waiting_for is null then interval '50 ms' else '1 s' end
for no key update skip locked

-- name: lanes
select *, (select queue from lane where id = r.lane) as queue
from replay_lane r
where replay = :id and (taken < jobs or untried <> '{}')

-- name: page
select unnest(serials[(:from):]), unnest(turns[(:from):])
from replay_page
where replay = :replay and lane = :lane and number = :number

-- name: save-lane
update replay_lane set taken = :taken, pace = :pace, backlog = :backlog, untried = :untried
where replay = :replay and lane = :lane

-- name: save
update replay
set replayed = replayed + :replayed, skipped = skipped + :skipped, refused = refused + :refused,
    last_refusal = coalesce(:lastRefusal, last_refusal), failed_again = failed_again + :failed,
    succeeded = succeeded + :succeeded, died_again = died_again + :died,
    unfinished = unfinished + :replayed - :ended, credit = :credit,
    edited = edited + :replayed, waiting_for = :waitingFor,
    recent_attempts = :recentAttempts, recent_failures = :recentFailures, stepped_at = now()
where id = :id

-- name: pause
update replay set state = 'paused', paused_itself = true where id = :id

-- name: complete
with pages as (delete from replay_page where replay = :id)
update replay set state = 'completed', ended_at = now(), field_edit = null where id = :id
