-- name: lock-dead
select d.serial, d.turn, d.attempts, j.size, j.policy is null,
       (d.reason = 'adopted' and d.error_name = :valueMissing) is true
from dead d join job j using (serial)
where d.serial = any(:serials) and j.serial = any(:serials)
order by d.serial
for update of d

-- name: read-dead
select d.serial, d.turn, d.attempts, j.size, j.policy is null,
       (d.reason = 'adopted' and d.error_name = :valueMissing) is true
from dead d join job j using (serial)
where d.serial = any(:serials) and j.serial = any(:serials)

-- name: lock-cancelled
select f.serial, f.turn, f.attempts, j.size, false, false
from finished f join job j using (serial)
where f.serial = any(:serials) and j.serial = any(:serials) and f.state = 'cancelled'
for update of f

-- name: revive
with cancelled as (delete from finished where serial = any(:serials))
delete from dead where serial = any(:serials)
