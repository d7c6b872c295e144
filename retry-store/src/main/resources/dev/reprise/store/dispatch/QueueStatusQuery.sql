-- name: take
select q.name, q.paused, q.rate_per_second, q.max_in_flight, q.breaker_enabled,
       q.breaker_failure_ratio, q.breaker_min_attempts, q.breaker_probes_per_second,
       q.breaker_ramp_seconds, l.id, l.dispatched, millis(l.unhandled_at), l.breaker, millis(l.breaker_since),
       case when l.waiting > 0 then millis(first_due(l.id, from_millis(coalesce(f.floor, 0)))) end
from queue q
  left join (
    select l.id, l.queue, l.breaker, l.breaker_since, t.waiting, t.dispatched, l.unhandled_at
    from lane l join lane_total t on t.lane = l.id
    where t.waiting > 0 or t.dispatched > 0 or l.breaker <> 'closed') l on l.queue = q.name
  left join unnest(:lanes, :floors) as f(lane, floor) on f.lane = l.id

-- name: set-workers
update queue set workers = :workers where name = :queue and workers <> :workers
