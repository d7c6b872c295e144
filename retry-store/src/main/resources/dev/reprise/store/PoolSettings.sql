-- name: session
set jit = off;
-- A frozen process must not keep its locks.
set idle_in_transaction_session_timeout = '8s';
-- A commit is answered only once it is on disk, on a synchronous standby too. This is set even
-- where it is the default, which a reload of the server's settings could change.
select set_config('synchronous_commit', case setting when 'remote_apply' then setting else 'on' end, false)
from current_setting('synchronous_commit') setting;
