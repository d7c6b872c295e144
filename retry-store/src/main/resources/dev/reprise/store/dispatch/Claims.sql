-- name: prefer-index-order
select set_config('enable_sort', 'off', true)

-- name: due
-- Each lane has a share of jobs and bytes, and all together have a number of bytes.
with due as materialized (
  select place, sum(size) over (rows unbounded preceding) - size as before
  from unnest(:lanes, :froms, :untils, :limits, :shares) as u(lane, since, until, most, bytes),
       lateral (
         select place, size, sum(size) over (rows unbounded preceding) - size as before_in_lane
         from (select ctid as place, size from pending
               where lane = u.lane
                 and claimable_at between from_millis(u.since) and from_millis(u.until)
                 and (deadline is null or deadline >= now())
               order by claimable_at limit u.most
               for update skip locked) locked) d
  where before_in_lane < u.bytes)
update pending set claim = :lease
where ctid = any(array(select place from due where before < :bytes))
returning serial, lane, turn, attempts, attempts_before, millis(due_at), tier, millis(deadline),
          size, cancelled, claim, suspicion

-- name: inherit
with held as materialized (
  select serial, size from pending where claim = :from limit :limit for update)
update pending set claim = :lease
where serial = any(array(
  select serial
  from (select serial, sum(size) over (rows unbounded preceding) - size as before from held) h
  where before < :bytes))
returning serial, lane, turn, attempts, attempts_before, millis(due_at), tier, millis(deadline),
          size, cancelled, claim, suspicion
