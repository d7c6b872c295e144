-- name: encoding
show server_encoding

-- name: lift-time-limits
-- From pg_settings, because transaction_timeout came with Postgres 17.
select set_config(name, '0', false)
from pg_settings
where name in ('statement_timeout', 'lock_timeout', 'transaction_timeout', 'idle_session_timeout',
               'idle_in_transaction_session_timeout')
