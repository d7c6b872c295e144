-- name: stored-jobs
select coalesce(sum(matched), 0) from scan

-- name: start
insert into scan (total) values (:total) returning *

-- name: find
select * from scan where id = :id

-- name: advance
with found as (select :serials::bigint[] as serials),
     advanced as (
       update scan
       set position = :position, done = :position::bigint is null,
           pages = pages + least(cardinality(serials), 1),
           scanned = scanned + :scanned, matched = matched + cardinality(serials),
           not_applicable = not_applicable + :notApplicable
       from found
       where id = :id and position is not distinct from :from::bigint and not done
       returning pages)
insert into scan_page (scan, number, serials)
select :id, pages - 1, serials from advanced, found where cardinality(serials) > 0

-- name: page
select unnest(serials) from scan_page where scan = :id and number = :number

-- name: expire
delete from scan where started_at < now() - :seconds * interval '1 s'
