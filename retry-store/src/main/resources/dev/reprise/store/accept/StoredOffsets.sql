-- name: incarnation
select incarnation()

-- name: read
select topic, topic_id, partition, next_offset from bookmark where feed = :feed

-- name: save
-- A bookmark that is lost in a crash only has records read twice, so this waits for no flush.
insert into bookmark (feed, topic, topic_id, partition, next_offset)
select :feed, u.*
from unnest(:topics, :topicIds, :partitions, :offsets) u,
     set_config('synchronous_commit', 'off', true)
where incarnation() = :incarnation
on conflict (feed, topic, partition)
  do update set topic_id = excluded.topic_id, next_offset = excluded.next_offset
