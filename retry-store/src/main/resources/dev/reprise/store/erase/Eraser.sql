-- name: names
select serial, queue, id, tags from job
where serial = any(:serials) and (:queues::text[] is null or queue = any(:queues::text[]))

-- name: remove-pending
delete from pending
where serial = any(array(select serial from pending where serial = any(:serials) order by serial for update))
returning serial, case when claim is not null then serial || '.' || turn end

-- name: remove-dead
delete from dead
where serial = any(array(select serial from dead where serial = any(:serials) order by serial for update))
returning serial, null

-- name: remove-finished
delete from finished where serial = any(:serials) returning serial, null

-- name: remember
-- The record in Kafka has the job as it was accepted. If that could not be understood, a replay may
-- since have given the job another name, and so it is also known by its headers.
insert into erased_job (name, digest, ticket)
select erased_name(j.queue, j.id), erased_digest(known.as_name, j.key, accepted.value), known.ticket
from unnest(:serials, :tickets) as u(serial, ticket)
  cross join lateral (select * from job where serial = u.serial limit 1) j
  left join lateral (select * from job_original where serial = u.serial limit 1) o on true
  cross join lateral (select case when o.serial is null then j.value else o.value end as value) accepted
  cross join lateral (values (convert_to(j.queue || '/' || j.id, 'UTF8'), u.ticket),
                             (case when o.policy is null then o.headers end, null)) known(as_name, ticket)
where known.as_name is not null
on conflict do nothing

-- name: hide-causes
-- A group's cause is a job's own message, but for the parts that were blanked.
update replay_cause set pattern = null
where pattern is not null
  and replay = any(array(select distinct replay from job_action where serial = any(:serials)))

-- name: hide-names
-- A tag that other jobs still have is theirs too.
with erased as (select unnest(:queues::text[]) collate "C" as queue, unnest(:ids::text[]) collate "C" as id),
     gone as materialized (
       select :ids::text[] as ids,
              array(select tag from unnest(:tags::text[]) as u(tag)
                    where (select true from job_tag t where t.tag = u.tag limit 1) is null) as tags),
     notices as (
       delete from death_notice n
       where ((select queue from lane where id = n.lane), job_id collate "C") in (select * from erased)),
     targets as (
       update audit set target = null
       where target = any(:ids::text[]) and action like 'job.%'
         and (queue, target collate "C") in (select * from erased)),
     filters as (
       update audit set detail = hide_names(detail, gone.ids, gone.tags)
       from gone
       where detail like '%"filter":%' and detail <> hide_names(detail, gone.ids, gone.tags))
update replay
set filter = hide_names(filter, gone.ids, gone.tags),
    last_refusal = case when last_refusal is not null and queues && :queues::text[] then '(erased)'
                        else last_refusal end
from gone
where filter <> hide_names(filter, gone.ids, gone.tags)
   or last_refusal <> '(erased)' and queues && :queues::text[]
