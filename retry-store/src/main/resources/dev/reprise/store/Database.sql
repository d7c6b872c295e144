-- name: now
select clock_timestamp()

-- name: begin
-- The hot tables swing between empty and huge faster than their statistics follow, so plans are
-- held to the one shape that suits every size, and made once.
select clock_timestamp(),
       set_config('enable_seqscan', 'off', true),
       set_config('enable_bitmapscan', 'off', true),
       set_config('enable_nestloop', 'off', true),
       set_config('enable_mergejoin', 'off', true),
       set_config('plan_cache_mode', 'force_generic_plan', true)

-- name: snapshot
set transaction isolation level repeatable read, read only

-- name: begin-read
-- The server would go on with a statement whose socket has timed out, so this limit comes first.
select clock_timestamp(),
       set_config('statement_timeout', '25s', true),
       set_config('enable_seqscan', 'off', true),
       set_config('enable_bitmapscan', 'off', true),
       set_config('plan_cache_mode', 'force_generic_plan', true)
