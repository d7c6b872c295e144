-- A job has three shapes: its bytes in `job`, written once; its state, one row in exactly one of
-- `pending`, `finished` and `dead`; and its history in `attempt`. Moving the state row is what
-- fences a change. The large tables have no foreign keys, which would double the cost of a write.

create function from_millis(millis bigint) returns timestamptz
  language sql immutable parallel safe
  return to_timestamp(millis::float8 / 1000);

create function millis(at timestamptz) returns bigint
  language sql stable parallel safe
  return (date_part('epoch', at) * 1000)::bigint;

-- A serial is 41 bits of milliseconds since 2025, 9 of a batch counter and 13 of a place in the
-- batch. Serials ascend with acceptance, so a range of time is a range of serials, and none is
-- given again after the database is restored to an earlier time.
create function serial_at(at timestamptz) returns bigint
  language sql stable parallel safe
  return least(greatest(millis(at) - 1735689600000, 0), (1::bigint << 41) - 1) << 22;

create sequence batch_counter minvalue 0 maxvalue 511 cycle;

-- Settings

create table policy (
  name text collate "C" primary key,
  -- Only the fields that were given, as PolicyText encodes them.
  spec text not null,
  updated_at timestamptz not null default now()
);

create table queue (
  name text collate "C" primary key,
  policy text collate "C" references policy,
  paused boolean not null default false,
  rate_per_second float8 check (rate_per_second > 0),
  max_in_flight int check (max_in_flight > 0),
  breaker_enabled boolean not null default false,
  breaker_failure_ratio float8 not null default 0.8,
  breaker_min_attempts int not null default 20,
  breaker_probes_per_second float8 not null default 3,
  breaker_ramp_seconds int not null default 10,
  -- Kept by schedulers: the members of the workers' group, and when the rate next allows a job.
  workers int not null default 0,
  next_release_micros bigint not null default 0
);

-- The jobs of one type in one queue.
create table lane (
  id int generated always as identity primary key,
  queue text collate "C" not null references queue,
  type text collate "C" not null,
  -- When workers last said that they have no handler for the type.
  unhandled_at timestamptz,
  breaker text not null default 'closed' check (breaker in ('closed', 'open', 'ramping')),
  breaker_since timestamptz not null default now(),
  recent_attempts float8 not null default 0,
  recent_failures float8 not null default 0,
  next_release_micros bigint not null default 0,
  unique (queue, type)
);

insert into queue (name) values ('default');
insert into lane (queue, type) values ('default', 'default');

-- A running scheduler's lease on the jobs that it has claimed.
create table scheduler (
  id int generated always as identity primary key,
  seen_at timestamptz not null default now()
);

-- How far each of the schedulers' feeds has been stored. Unlike a consumer group's offsets, these
-- go back with the jobs when the database is restored.
create table bookmark (
  feed text collate "C" not null,
  topic text collate "C" not null,
  partition int not null,
  next_offset bigint not null,
  primary key (feed, topic, partition)
) with (fillfactor = 50, vacuum_truncate = false);

-- Changes whenever committed work may have been lost: at a restart, a failover or a restore.
create function incarnation() returns text
  language sql stable
  return (select millis(pg_postmaster_start_time())::text || '/' || oid::text
          from pg_database where datname = current_database());

-- Jobs

create table job (
  serial bigint primary key,
  accepted_at timestamptz not null,
  lane int not null,
  -- Bytes of key, value and headers.
  size int not null,
  -- The job whose success started this one.
  parent bigint,
  ordered boolean not null default false,
  queue text collate "C" not null,
  id text collate "C" not null,
  -- Null for a record that could not be understood, whose headers include the reprise- ones.
  policy text,
  tags text[],
  then_types text[],
  origin bytea,
  key bytea,
  headers bytea,
  value bytea,
  unique (queue, id)
);
create index job_by_parent on job (parent) where parent is not null;

-- The default compression would cost more than all else in accepting a large value, so a server
-- that was built without lz4 stores values as they are.
do $$
begin
  alter table job alter value set compression lz4;
exception when feature_not_supported then
  alter table job alter value set storage external;
end $$;

create table job_tag (
  tag text collate "C" not null,
  serial bigint not null,
  primary key (tag, serial)
);

-- A job as it was accepted, kept when it is first edited for a replay.
create table job_original (
  serial bigint primary key,
  edited_at timestamptz not null default now(),
  type text not null,
  policy text,
  headers bytea,
  value bytea
);

create table attempt (
  serial bigint not null,
  due_at timestamptz,
  started_at timestamptz,
  ended_at timestamptz,
  trace bigint,
  number int not null,
  outcome text not null,
  worker text,
  error_name text,
  error_message text,
  result bytea,
  primary key (serial, number)
);
create index attempt_by_trace on attempt (trace) where trace is not null;

-- A repeated trace is stored once a day. In it, chr(1) stands for the attempt's error message.
create table stack_trace (
  id bigint primary key,
  stored_at timestamptz not null default now(),
  text text not null
);

-- Half of each page stays free, so that a batch of updates touches no index.
create table pending (
  serial bigint primary key,
  due_at timestamptz not null,
  -- Indexed in place of due_at, so that a job that stays claimed changes no indexed column.
  claimable_at timestamptz
    generated always as (case when claim is null and not blocked then due_at end) stored,
  lane int not null,
  -- Rises whenever earlier dispatches become void. An outcome counts only for the present turn.
  turn int not null,
  attempts int not null,
  -- The attempts made before the last replay, which the policy does not count.
  attempts_before int not null,
  size int not null,
  tier smallint not null,
  -- Behind an earlier ordered job with the same key.
  blocked boolean not null default false,
  -- Cancelled while dispatched. The row stays until the attempt's outcome is known.
  cancelled boolean not null default false,
  -- Null while waiting. Else the scheduler that holds the job, or 0: published at the place below.
  claim int,
  published_partition int,
  published_offset bigint,
  published_topic bigint,
  deadline timestamptz,
  order_key uuid,
  order_place bigint
) with (fillfactor = 50, autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_cost_delay = 1,
        vacuum_truncate = false);
create index pending_due on pending (lane, claimable_at) where claimable_at is not null;
create index pending_claimed on pending (claim) where claim is not null;
create index pending_deadline on pending (deadline) where deadline is not null and claim is null;
create index pending_order on pending (order_key, order_place) where order_key is not null;
-- For lists. An expression, so that no plan takes it for a look-up by serial.
create index pending_list on pending (lane, (serial + 0)) where claim is null;

-- The settings keep the plan right when the table has grown faster than its statistics.
create function first_due(of_lane int, not_before timestamptz) returns timestamptz
  language plpgsql stable set enable_seqscan = off set enable_sort = off as $$
begin
  return (select claimable_at from pending where lane = of_lane and claimable_at >= not_before
          order by claimable_at limit 1);
end $$;

create table finished (
  serial bigint primary key,
  ended_at timestamptz not null default now(),
  lane int not null,
  turn int not null,
  attempts int not null,
  state text collate "C" not null
) with (autovacuum_vacuum_scale_factor = 0.05);
create index finished_list on finished (lane, state, (serial + 0));
create index finished_by_age on finished (ended_at);

create table dead (
  serial bigint primary key,
  died_at timestamptz not null,
  -- The same for deaths in one lane whose errors differ only in ids, numbers or addresses.
  cause bigint not null,
  lane int not null,
  turn int not null,
  attempts int not null,
  reason text collate "C" not null,
  error_name text,
  error_message text,
  -- Copied from the job, so that a dry run can tell where records came from without reading them.
  origin_topic text collate "C"
);
create index dead_list on dead (lane, (serial + 0));
create index dead_by_cause on dead (cause, died_at, (-serial));
create index dead_by_age on dead (died_at, (-serial));

-- Deaths not yet announced on the DLQ topic.
create table death_notice (
  id bigint generated always as identity primary key,
  died_at timestamptz not null,
  lane int not null,
  attempts int not null,
  job_id text not null,
  reason text not null,
  error_name text
);

-- The steps of the console's charts, which have 60 each, and when the present one began.
create view chart_step as
select step, date_bin(step, now(), 'epoch') as start
from unnest('{1 min, 6 min, 24 min}'::interval[]) as step;

-- What happened in each step of each chart. Schedulers add to it.
create table queue_activity (
  queue text collate "C" not null,
  step interval not null,
  start timestamptz not null,
  accepted int not null,
  succeeded int not null,
  failed int not null,
  died int not null,
  lateness_max_ms bigint not null,
  primary key (queue, step, start)
);

-- Bulk replays

create table replay (
  id bigint generated always as identity primary key,
  created_at timestamptz not null default now(),
  created_by text not null,
  -- As JSON, only to be shown.
  filter text not null,
  -- The queues that hold the selected jobs, and those that mended jobs may move to (null for any).
  queues text[] not null default '{}',
  allowed_queues text[],
  remove_headers text[] not null,
  set_headers bytea,
  policy_name text,
  policy text not null,
  rate_per_second float8 check (rate_per_second > 0),
  auto_pause boolean not null,
  state text not null default 'running'
    check (state in ('running', 'paused', 'cancelled', 'completed')),
  paused_itself boolean not null default false,
  ended_at timestamptz,
  matched bigint not null default 0,
  replayed bigint not null default 0,
  skipped bigint not null default 0,
  refused bigint not null default 0,
  last_refusal text,
  failed_again bigint not null default 0,
  succeeded bigint not null default 0,
  died_again bigint not null default 0,
  unfinished bigint not null default 0,
  -- Kept by schedulers: the jobs that the rate allows, and the latest first attempts.
  credit float8 not null default 1,
  recent_attempts float8 not null default 0,
  recent_failures float8 not null default 0,
  stepped_at timestamptz not null default now()
) with (fillfactor = 50);

-- Each lane of a replay goes at the pace of its own workers.
create table replay_lane (
  replay bigint not null references replay on delete cascade,
  lane int not null,
  jobs int not null,
  taken int not null default 0,
  pace float8 not null default 0,
  backlog int not null default 0,
  -- Replayed jobs whose first attempt has no outcome yet.
  untried bigint[] not null default '{}',
  primary key (replay, lane)
);
alter table replay_lane alter untried set storage external;

-- The selection: each job with the turn that it died in, so that a later death is not replayed.
create table replay_page (
  replay bigint not null references replay on delete cascade,
  lane int not null,
  number int not null,
  serials bigint[] not null,
  turns int[] not null,
  primary key (replay, lane, number)
);

-- Replayed jobs that may take long to end. Schedulers look at them in rotation.
create table replay_watch (
  replay bigint not null references replay on delete cascade,
  id bigint generated always as identity,
  serials bigint[] not null,
  primary key (replay, id)
);

-- A dry run asks here which consumer groups read a topic, and a scheduler answers.
create table topic_readers (
  topic text collate "C" primary key,
  asked_at timestamptz not null default now(),
  groups text[]
);

-- Counts. Triggers add each statement's changes to a row of the writing connection's own, so
-- writers never wait for each other and readers never scan jobs. A connection starts a new row
-- every few seconds, which keeps it quick while an old snapshot pins the earlier versions.
-- Schedulers merge the rows; a count is always their sum.

create function count_writer() returns bigint
  language sql stable
  return (millis(now()) / 4000) << 32 | pg_backend_pid();

create table lane_count (
  writer bigint not null default count_writer(),
  lane int not null,
  state text collate "C" not null,
  jobs bigint not null,
  primary key (writer, lane, state)
) with (fillfactor = 50, vacuum_truncate = false);

create table cause_count (
  writer bigint not null default count_writer(),
  cause bigint not null,
  lane int not null,
  jobs bigint not null,
  primary key (writer, cause)
) with (fillfactor = 50, vacuum_truncate = false);

create function pending_state(claim int, blocked boolean) returns text
  language sql immutable parallel safe
  return case when claim is not null then 'dispatched' when blocked then 'blocked' else 'waiting' end;

-- The triggers for inserts and deletes call their rows `changed`, and pass 1 or -1.
create function count_pending() returns trigger language plpgsql as $$
begin
  insert into lane_count as c (lane, state, jobs)
  select lane, pending_state(claim, blocked), count(*) * tg_argv[0]::int from changed group by 1, 2
  on conflict (writer, lane, state) do update set jobs = c.jobs + excluded.jobs;
  return null;
end $$;

create function count_pending_update() returns trigger language plpgsql as $$
begin
  insert into lane_count as c (lane, state, jobs)
  select lane, pending_state(claim, blocked), sum(jobs)
  from (select lane, claim, blocked, count(*) as jobs from after group by 1, 2, 3
        union all
        select lane, claim, blocked, -count(*) from before group by 1, 2, 3) change
  group by 1, 2
  having sum(jobs) <> 0
  on conflict (writer, lane, state) do update set jobs = c.jobs + excluded.jobs;
  return null;
end $$;

create function count_finished() returns trigger language plpgsql as $$
begin
  insert into lane_count as c (lane, state, jobs)
  select lane, state, count(*) * tg_argv[0]::int from changed group by 1, 2
  on conflict (writer, lane, state) do update set jobs = c.jobs + excluded.jobs;
  return null;
end $$;

create function count_dead() returns trigger language plpgsql as $$
begin
  insert into lane_count as c (lane, state, jobs)
  select lane, 'dead', count(*) * tg_argv[0]::int from changed group by 1
  on conflict (writer, lane, state) do update set jobs = c.jobs + excluded.jobs;
  insert into cause_count as c (cause, lane, jobs)
  select cause, lane, count(*) * tg_argv[0]::int from changed group by 1, 2
  on conflict (writer, cause) do update set jobs = c.jobs + excluded.jobs;
  return null;
end $$;

create trigger count_inserts after insert on pending referencing new table as changed
  for each statement execute function count_pending(1);
create trigger count_deletes after delete on pending referencing old table as changed
  for each statement execute function count_pending('-1');
create trigger count_updates after update on pending
  referencing old table as before new table as after
  for each statement execute function count_pending_update();
create trigger count_inserts after insert on finished referencing new table as changed
  for each statement execute function count_finished(1);
create trigger count_deletes after delete on finished referencing old table as changed
  for each statement execute function count_finished('-1');
create trigger count_inserts after insert on dead referencing new table as changed
  for each statement execute function count_dead(1);
create trigger count_deletes after delete on dead referencing old table as changed
  for each statement execute function count_dead('-1');

-- Order. Of the pending jobs with one order key, all but the first are blocked. Joining and leaving
-- a line take turns under one lock, or a job could join behind one that is just leaving.

create sequence order_places;

create function join_line() returns trigger language plpgsql set enable_seqscan = off as $$
begin
  perform pg_advisory_xact_lock(tg_relid::int, 0);
  new.order_place := nextval('order_places');
  new.blocked := exists (select from pending where order_key = new.order_key);
  return new;
end $$;

create function leave_line() returns trigger language plpgsql set enable_seqscan = off as $$
begin
  if exists (select from gone where order_key is not null) then
    perform pg_advisory_xact_lock(tg_relid::int, 0);
    update pending set blocked = false, due_at = greatest(due_at, now())
    where blocked and serial = any(array(
      select (select serial from pending where order_key = gone.order_key order by order_place limit 1)
      from gone where order_key is not null));
  end if;
  return null;
end $$;

create trigger join_line before insert on pending
  for each row when (new.order_key is not null) execute function join_line();
create trigger leave_line after delete on pending referencing old table as gone
  for each statement execute function leave_line();

-- Views

-- `waiting` leaves out the `blocked`.
create view lane_total as
select lane,
       coalesce(sum(jobs) filter (where state = 'waiting'), 0)::bigint as waiting,
       coalesce(sum(jobs) filter (where state = 'blocked'), 0)::bigint as blocked,
       coalesce(sum(jobs) filter (where state = 'dispatched'), 0)::bigint as dispatched,
       coalesce(sum(jobs) filter (where state = 'succeeded'), 0)::bigint as succeeded,
       coalesce(sum(jobs) filter (where state = 'ignored'), 0)::bigint as ignored,
       coalesce(sum(jobs) filter (where state = 'cancelled'), 0)::bigint as cancelled,
       coalesce(sum(jobs) filter (where state = 'dead'), 0)::bigint as dead
from lane_count
group by lane;

-- Why a lane's due jobs are not running, or null.
create view lane_hold as
select l.id as lane,
       case
         when q.paused then 'paused'
         when q.workers = 0 or l.unhandled_at > now() - interval '10 s' then 'no-worker'
         when q.breaker_enabled and l.breaker = 'open' then 'breaker-open'
         when q.rate_per_second is not null or q.max_in_flight is not null
           or q.breaker_enabled and l.breaker = 'ramping' then 'limited'
       end as hold
from lane l join queue q on q.name = l.queue;

-- Every job's state as users see it.
create view job_state as
select serial, lane, attempts, attempts_before,
       case when cancelled then 'cancelled' when claim is null then 'waiting' else 'dispatched' end
         collate "C" as state,
       null collate "C" as reason, blocked, due_at, deadline, null::timestamptz as ended_at
from pending
union all
select serial, lane, attempts, null, state, null, false, null, null, ended_at from finished
union all
select serial, lane, attempts, null, 'dead', reason, false, null, null, died_at from dead;

-- Searches

-- A lane's newest jobs in a state, among the serials from `low` to just under `high`. It leaves out
-- the dispatched, which are few and are found by their claims.
create function newest_jobs(of_lane int, in_state text, low bigint, high bigint, most bigint)
  returns setof bigint language sql stable
begin atomic
  (select serial from pending
   where in_state = 'waiting' and lane = of_lane and serial + 0 >= low and serial + 0 < high
     and claim is null
   order by serial + 0 desc limit most)
  union all
  (select serial from finished
   where in_state not in ('waiting', 'dead') and lane = of_lane and state = in_state
     and serial + 0 >= low and serial + 0 < high
   order by serial + 0 desc limit most)
  union all
  (select serial from dead
   where in_state = 'dead' and lane = of_lane and serial + 0 >= low and serial + 0 < high
   order by serial + 0 desc limit most);
end;

-- The patterns are JobFilter's. A class's simple name matches its full one.
create function error_matches(name text, message text, name_like text, message_like text)
  returns boolean language sql immutable parallel safe
  return (name_like is null or name ilike name_like or name ilike '%.' || name_like)
     and (message_like is null or message ilike message_like);

-- The dead jobs that a filter selects; a null argument rules out none. It is inlined, so that a plan
-- made for the arguments at hand drops the tests that they do not need.
create function dead_matching(causes bigint[], job_id text, message_like text, job_tag text,
                              job_key bytea, died_from bigint, died_before bigint)
  returns setof dead language sql stable as $$
  select * from dead d
  where case when causes is null then true
             when cardinality(causes) = 1 then cause = causes[1]
             else cause = any(causes) end
    and (died_from is null or died_at >= from_millis(died_from))
    and (died_before is null or died_at < from_millis(died_before))
    and error_matches(null, error_message, null, message_like)
    and (job_id is null or serial = any(array(
      select serial from job where queue = any(array(select name from queue)) and id = job_id)))
    and (job_tag is null or exists (select from job_tag t where tag = job_tag and t.serial = d.serial))
    and (job_key is null or exists (select from job j where j.serial = d.serial and key = job_key))
$$;

-- Operators

create table audit (
  id bigint generated always as identity primary key,
  at timestamptz not null default now(),
  actor text not null,
  action text not null,
  -- Null for an action that is not confined to one queue.
  queue text collate "C",
  target text,
  -- JSON, never a payload.
  detail text
);
create index audit_by_queue on audit (queue, (-id));

-- The console's sign-ins, in the shape that Spring Session expects, so that any copy of the API
-- can serve any page.
create table spring_session (
  primary_id char(36) primary key,
  session_id char(36) not null unique,
  creation_time bigint not null,
  last_access_time bigint not null,
  max_inactive_interval int not null,
  expiry_time bigint not null,
  principal_name text
);

create table spring_session_attributes (
  session_primary_id char(36) references spring_session on delete cascade,
  attribute_name text,
  attribute_bytes bytea not null,
  primary key (session_primary_id, attribute_name)
);
