-- name: page
select name, spec, updated_at from policy where name > :after order by name limit :limit

-- name: find
select name, spec, updated_at from policy where name = :name

-- name: put
insert into policy (name, spec) values (:name, :spec)
on conflict (name) do update set spec = excluded.spec, updated_at = now()
returning xmax = 0

-- name: lock
select true from policy where name = :name for update

-- name: users
select name from queue where policy = :name order by name

-- name: delete
delete from policy where name = :name

-- name: replays
select id from replay where policy_name = :name and ended_at is null order by id
