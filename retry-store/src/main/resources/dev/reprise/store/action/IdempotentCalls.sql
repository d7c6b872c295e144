-- name: begin
insert into idempotent_call (actor, key, fingerprint, selection)
values (:actor, :key, :fingerprint, :selection)
on conflict do nothing

-- name: find
select * from idempotent_call where actor = :actor and key = :key

-- name: add
update idempotent_call set result = result + :result, done = done or :done
where actor = :actor and key = :key

-- name: expire
delete from idempotent_call where at < now() - :seconds * interval '1 s'
