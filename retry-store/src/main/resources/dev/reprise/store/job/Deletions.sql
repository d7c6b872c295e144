-- name: discard
delete from dead where serial = any(:serials) returning serial

-- name: expire-finished
delete from finished
where serial = any(array(
  select serial from finished where ended_at >= :from and ended_at < :before
  order by ended_at limit :limit for update skip locked))
returning serial, ended_at

-- name: expire-dead
delete from dead
where serial = any(array(
  select serial from dead where died_at >= :from and died_at < :before
  order by died_at limit :limit for update skip locked))
returning serial, died_at

-- name: delete-stateless
with jobs as (delete from job where serial = any(:serials) returning serial, tags),
     attempts as (delete from attempt where serial = any(:serials)),
     originals as (delete from job_original where serial = any(:serials)),
     tags as (
       delete from job_tag
       where ctid = any(array(
         select (select ctid from job_tag t where t.tag = u.tag and t.serial = jobs.serial)
         from jobs, unnest(tags) as u(tag))))
select count(*)::int from jobs

-- name: sweep-traces
-- A trace's id holds its day, so one that is over a day old gains no more attempts.
with page as (select id, stored_at from stack_trace where id > :after order by id limit :limit),
     swept as (
       delete from stack_trace
       where id = any(array(
         select id from page
         where stored_at < now() - interval '25 hours'
           and (select true from attempt where trace = page.id limit 1) is null)))
select max(id) from page
