-- name: save
insert into job_set (digest, serials)
select encode(sha256(:serials), 'hex'), :serials
where (select coalesce(sum(length(serials)), 0) from job_set) < :maxBytes
on conflict (digest) do update set saved_at = now()
returning digest

-- name: find
select serials from job_set where digest = :digest

-- name: expire
delete from job_set where saved_at < now() - :seconds * interval '1 s'
