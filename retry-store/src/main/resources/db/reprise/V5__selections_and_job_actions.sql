-- Behind a backup, a longer wait for a lock would hold up the schedulers that are still running.
set local lock_timeout = '500ms';

-- What operators did to each job, singly or in bulk.
create table job_action (
  serial bigint not null,
  at timestamptz not null default clock_timestamp(),
  replay bigint,
  action text not null,
  actor text not null
);
create index job_action_by_job on job_action (serial);
create index job_action_by_replay on job_action (replay, serial) where replay is not null;

-- It runs with its owner's rights, so that whoever may delete jobs needs no further grant.
create function delete_job_actions() returns trigger language plpgsql
  security definer set search_path from current set enable_seqscan = off as $$
begin
  delete from job_action where serial = any(array(select serial from gone));
  return null;
end $$;

create trigger delete_job_actions after delete on job referencing old table as gone
  for each statement execute function delete_job_actions();

-- What the jobs of a replayed group died of, which is known no longer once they have all left it.
create table replay_cause (
  replay bigint primary key references replay on delete cascade,
  error_name text,
  pattern text
);

-- The jobs of a dry run over unfinished jobs. Equal sets share a row.
create table job_set (
  digest text collate "C" primary key,
  saved_at timestamptz not null default now(),
  serials bytea not null
);

-- A call that may be sent again. `result` is the id of a replay, or the jobs changed so far.
create table idempotent_call (
  actor text collate "C" not null,
  key text collate "C" not null,
  at timestamptz not null default now(),
  fingerprint text not null,
  selection text,
  result bigint not null default 0,
  done boolean not null default false,
  primary key (actor, key)
);

-- Whether a snapshot held the row of a death. Its time alone cannot tell, because a transaction may
-- commit long after it began. Transaction ids wrap around, so they decide only within a day, which
-- no transaction lasts. A snapshot lists no subtransactions: never store a death under a savepoint.
create function death_in_snapshot(writer xid, died_at timestamptz, taken_at timestamptz,
                                  next_xid xid, running xid[])
  returns boolean language sql stable
  return died_at <= taken_at
     and (died_at < taken_at - interval '24 hours'
          or age(writer) > age(next_xid) and writer <> all(running));

-- The dead jobs that a filter selects from a snapshot; a null argument rules out none. It is inlined,
-- so that a plan made for the arguments at hand drops the tests that they do not need.
create function dead_selected(causes bigint[], job_id text, message_like text, job_tag text,
                              job_key bytea, died_from bigint, died_before bigint, of_replay bigint,
                              taken_at timestamptz, next_xid xid, running xid[])
  returns setof dead language sql stable as $$
  select * from dead d
  where case when causes is null then true
             when cardinality(causes) = 1 then cause = causes[1]
             else cause = any(causes) end
    and (died_from is null or died_at >= from_millis(died_from))
    and (died_before is null or died_at < from_millis(died_before))
    and (taken_at is null or death_in_snapshot(d.xmin, died_at, taken_at, next_xid, running))
    and error_matches(null, error_message, null, message_like)
    and (job_id is null or serial = any(array(
      select serial from job where queue = any(array(select name from queue)) and id = job_id)))
    and (job_tag is null or exists (select from job_tag t where tag = job_tag and t.serial = d.serial))
    and (job_key is null or exists (select from job j where j.serial = d.serial and key = job_key))
    and (of_replay is null or serial in (select serial from job_action where replay = of_replay))
$$;
