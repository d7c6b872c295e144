-- name: take
insert into scheduler default values returning id

-- name: renew
update scheduler set seen_at = clock_timestamp() where id = :id

-- name: give-up
update scheduler set seen_at = '-infinity' where id = :id

-- name: hold
select id from scheduler where id = :id for key share

-- name: any-expired
select exists (select from scheduler where seen_at < now() - :millis * interval '1 ms')

-- name: lock-expired
select id from scheduler where seen_at < now() - :millis * interval '1 ms'
limit 1 for update skip locked

-- name: remove
delete from scheduler where id = :id
