-- name: mark
update pending p
set claim = 0, published_partition = u.partition, published_offset = u.position,
    published_topic = u.topic
from (select unnest(:serials) as serial, unnest(:turns) as turn, unnest(:claims) as claim,
             unnest(:partitions) as partition, unnest(:offsets) as position,
             unnest(:topics) as topic) u
where p.serial = any(:serials) and p.serial = u.serial and p.turn = u.turn and p.claim = u.claim

-- name: ranges
select lane, tier, published_topic, published_partition, min(published_offset),
       max(published_offset)
from pending
where claim = 0
group by 1, 2, 3, 4

-- name: withdraw
-- In a new turn, so that a worker does not take the job for a copy of what it has run.
update pending
set claim = null, turn = turn + 1,
    published_partition = null, published_offset = null, published_topic = null
where claim = 0 and lane = :lane and tier = :tier and published_topic = :topic
  and published_partition = :partition and published_offset between :first and :last
