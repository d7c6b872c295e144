-- name: append
insert into job_action (serial, action, actor, replay)
select unnest(:serials), :action, :actor, :replay::bigint

-- name: of-jobs
select * from job_action where serial = any(:serials) order by at
