-- name: expire
delete from replay where ended_at < now() - interval '30 days'

-- name: create
insert into replay (created_by, filter, allowed_queues, remove_headers, set_headers, policy_name,
                    policy, field_edit, rate_per_second, auto_pause)
values (:author, :filter, :allowed, :removeHeaders, :setHeaders, :policyName, :policy,
        :fields, :rate, :autoPause)
returning id

-- name: select
with pages as (
  insert into replay_page (replay, lane, number, serials, turns)
  select :replay, lane, place / :page, array_agg(serial order by place), array_agg(turn order by place)
  from (select lane, serial, turn, row_number() over (partition by lane order by serial) - 1 as place
        from dead_selected(:causes, :id, :message, :tag, :key, :from, :to, :ofReplay,
                   :term, :termKey, :keyQueues, :traceId, :scan, :scanPage,
                   :takenAt::timestamptz, :nextXid::text::xid, :running::text::xid[])) d
  group by 2, 3
  returning lane, cardinality(serials) as jobs
), lanes as (
  insert into replay_lane (replay, lane, jobs)
  select :replay, lane, sum(jobs) from pages group by lane
  returning lane, jobs
)
update replay
set matched = (select coalesce(sum(jobs), 0) from lanes),
    queues = array(select distinct queue from lanes join lane on lane.id = lanes.lane order by 1),
    stepped_at = clock_timestamp()
where id = :replay

-- name: find
select * from replay left join replay_cause on replay = id where id = :id

-- name: name-cause
insert into replay_cause (replay, error_name, pattern) values (:id, :error, :pattern)

-- name: page
select * from replay left join replay_cause on replay = id
where id < :before
  and (:queues::text[] is null or created_by = :author or matched > 0 and queues <@ :queues::text[])
order by id desc
limit :limit

-- name: lock
select true from replay where id = :id for no key update

-- name: pause
update replay set state = 'paused' where id = :id and ended_at is null

-- name: resume
update replay
set state = 'running', paused_itself = false, rate_per_second = :rate, auto_pause = :autoPause,
    credit = least(credit, 1), recent_attempts = 0, recent_failures = 0, stepped_at = now()
where id = :id and ended_at is null

-- name: pace
update replay set rate_per_second = :rate, auto_pause = :autoPause, credit = least(credit, 1)
where id = :id and ended_at is null

-- name: cancel
update replay set state = 'cancelled', paused_itself = false, ended_at = now(), field_edit = null
where id = :id and ended_at is null

-- name: drop-selection
delete from replay_page where replay = :id
