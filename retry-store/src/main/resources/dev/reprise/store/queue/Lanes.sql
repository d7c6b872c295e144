-- name: by-id
select id, queue, type from lane where id = :id

-- name: by-name
select id, queue, type from lane where queue = :queue and type = :type

-- name: lock
select pg_advisory_xact_lock('lane'::regclass::int, 0)

-- name: create-queue
insert into queue (name)
select :queue where (select count(*) from listed_queue where not wanted) < :maxQueues
on conflict do nothing

-- name: create-lane
-- The default type is always allowed: it holds the records that are refused their own.
insert into lane (queue, type)
select name, :type from queue
where name = :queue
  and (:type = 'default'
       or (select count(*) from listed_lane
           where queue = :queue and type <> 'default' and not served) < :maxTypes)
on conflict do nothing

-- name: open-queue
with opened as (insert into queue (name) values (:queue) on conflict do nothing returning name)
insert into lane (queue, type) select name, 'default' from opened

-- name: create-served
insert into lane (queue, type)
select :queue, type from unnest(:types) u(type)
where not exists (select from lane where queue = :queue and type = u.type)
on conflict do nothing

-- name: set-served
-- Lanes are always locked in the order of their ids.
update lane set served_at = now(), unhandled_at = null
where id = any(array(
  select id from lane where queue = :queue and type = any(:types) order by id for no key update))

-- name: set-unhandled
update lane set unhandled_at = now() where id = :lane and unhandled_at is null
