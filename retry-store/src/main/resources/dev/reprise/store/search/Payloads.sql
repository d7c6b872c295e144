-- name: load
select serial, size,
       case when size <= :maxSize then key end,
       case when size <= :maxSize and :withValues then value end,
       case when size <= :maxSize then headers end
from job
where serial = any(:serials)
