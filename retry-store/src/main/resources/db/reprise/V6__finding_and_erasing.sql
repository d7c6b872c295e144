-- Finding jobs. The indexes are on expressions of a job's own bytes, so they cover the jobs that were
-- stored before them, and those that an older scheduler stores during an upgrade.

-- A long key is hashed, so that any key fits in an index. A short one stays as it is, and so keys
-- that count up fall on the same pages.
create function indexed_key(key bytea) returns bytea
  language sql immutable parallel safe
  return case when length(key) <= 40 then key else sha256(key) end;

-- The 32 digits of a W3C trace id, where the bytes before them are known.
create function trace_id_after(prefix bytea, bytes bytea) returns bytea
  language sql immutable parallel safe
  return substr(bytes, nullif(position(prefix in bytes), 0) + length(prefix), 32);

create function origin_trace_id(origin bytea) returns bytea
  language sql immutable parallel safe
  return trace_id_after('"traceparent":"00-', origin);

-- The name and the value each follow their length, 11 and 55.
create function header_trace_id(headers bytea) returns bytea
  language sql immutable parallel safe
  return trace_id_after('\000\000\000\013traceparent\000\000\000\06700-', headers);

-- Trace ids are random, so each lands on another page. A hash makes those less than half as many.
create function indexed_trace_id(trace_id bytea) returns bigint
  language sql immutable parallel safe
  return hashtextextended(encode(trace_id, 'escape') collate "C", 0);

-- The newest jobs with a key, among the serials from `low` to just under `high`.
create function jobs_with_key(job_key bytea, low bigint, high bigint, most bigint)
  returns table (serial bigint, queue text) language sql stable as $$
  select serial, queue from job
  where key is not null and indexed_key(key) = indexed_key(job_key) and key = job_key
    and serial + 0 >= low and serial + 0 < high
  order by serial + 0 desc limit most
$$;

-- Likewise for the jobs whose id, tag or key is the term, or that have the trace id. A key counts
-- only in `key_queues`, or with null in any. A job may be given more than once.
create function jobs_known_as(term text, term_key bytea, key_queues text[], trace_id bytea,
                              low bigint, high bigint, most bigint)
  returns setof bigint language sql stable as $$
  select j.serial
  from queue q, lateral (select serial from job where queue = q.name and id = term limit 1) j
  where j.serial >= low and j.serial < high
  union all
  (select serial from job_tag where tag = term and serial >= low and serial < high
   order by serial desc limit most)
  union all
  (select serial from jobs_with_key(term_key, low, high, null)
   where key_queues is null or queue = any(key_queues)
   limit most)
  union all
  (select serial from job
   where indexed_trace_id(origin_trace_id(origin)) = indexed_trace_id(trace_id)
     and origin_trace_id(origin) is not null and origin_trace_id(origin) = trace_id
     and serial + 0 >= low and serial + 0 < high
   order by serial + 0 desc limit most)
  union all
  (select serial from job
   where indexed_trace_id(header_trace_id(headers)) = indexed_trace_id(trace_id)
     and nullif(header_trace_id(headers), origin_trace_id(origin)) is not null
     and header_trace_id(headers) = trace_id
     and serial + 0 >= low and serial + 0 < high
   order by serial + 0 desc limit most)
$$;

-- A search that tests jobs one by one, and how far it has come. It takes the place of `job_set`.
create table scan (
  id uuid primary key default gen_random_uuid(),
  started_at timestamptz not null default now(),
  position bigint,
  pages int not null default 0,
  total bigint not null,
  scanned bigint not null default 0,
  matched bigint not null default 0,
  not_applicable bigint not null default 0,
  done boolean not null default false
);

-- The jobs that it found. Pages are numbered from 0.
create table scan_page (
  scan uuid not null references scan on delete cascade,
  number int not null,
  serials bigint[] not null,
  primary key (scan, number)
);
alter table scan_page alter serials set storage external;

drop table job_set;
drop function dead_selected;

-- The dead jobs that a filter selects from a snapshot; a null argument rules out none. It is inlined,
-- so that a plan made for the arguments at hand drops the tests that they do not need, and one of
-- the two sources. The second looks up the jobs that an index or a scan gives, whatever the
-- statistics say.
create function dead_selected(causes bigint[], job_id text, message_like text, job_tag text,
                              job_key bytea, died_from bigint, died_before bigint, of_replay bigint,
                              term text, term_key bytea, key_queues text[], trace_id bytea,
                              of_scan uuid, page_number int,
                              taken_at timestamptz, next_xid xid, running xid[])
  returns table (serial bigint, died_at timestamptz, cause bigint, lane int, turn int,
                 origin_topic text)
  language sql stable as $$
  select serial, died_at, cause, lane, turn, origin_topic
  from (select false as looked_up, xmin as writer, serial, died_at, cause, lane, turn, origin_topic,
               error_message
        from dead
        union all
        select true, writer, found.serial, died_at, cause, lane, turn, origin_topic, error_message
        from (select serial from jobs_known_as(term, term_key, key_queues, trace_id, 0,
                                               9223372036854775807, null) as serial
              where of_scan is null and term is not null
              union
              select serial from jobs_with_key(job_key, 0, 9223372036854775807, null)
              where of_scan is null and term is null
              union
              select unnest(serials) from scan_page
              where scan = of_scan and (page_number is null or number = page_number)) found,
          lateral (select xmin as writer, * from dead where serial = found.serial limit 1) d) d
  where looked_up = (term is not null or job_key is not null or of_scan is not null)
    and case when causes is null then true
             when cardinality(causes) = 1 then cause = causes[1]
             else cause = any(causes) end
    and (died_from is null or died_at >= from_millis(died_from))
    and (died_before is null or died_at < from_millis(died_before))
    and (taken_at is null or death_in_snapshot(writer, died_at, taken_at, next_xid, running))
    and error_matches(null, error_message, null, message_like)
    and (job_id is null or serial = any(array(
      select serial from job where queue = any(array(select name from queue)) and id = job_id)))
    and (job_tag is null or exists (select from job_tag t where tag = job_tag and t.serial = d.serial))
    and (job_key is null or (select key = job_key from job j where j.serial = d.serial))
    and (of_replay is null or serial in (select serial from job_action where replay = of_replay))
$$;

-- Erasing jobs

-- What tells the record of an erased job when it comes again, and gives back nothing of it.
create table erased_job (
  digest uuid primary key,
  erased_at timestamptz not null default now(),
  name bytea not null,
  -- Of a dispatch that was under way, for workers to drop.
  ticket text
);
create index erased_job_by_name on erased_job (name);
create index erased_job_with_ticket on erased_job (erased_at) where ticket is not null;

-- Rules out most records without a look at their bytes, and is too short to single out an id. It is
-- the same for an id and for the ID~SUFFIX that a conflict is kept under.
create function erased_name(queue text, id text) returns bytea
  language sql stable parallel safe
  return substr(sha256(convert_to(queue || '/' || left(split_part(id, '~', 1), 60), 'UTF8')), 1, 4);

create function erased_digest(name bytea, key bytea, value bytea) returns uuid
  language sql immutable parallel safe
  return encode(substr(sha256(sha256(name) || sha256(coalesce(key, '')) || sha256(coalesce(value, ''))),
                       1, 16), 'hex')::uuid;

-- JSON with a text field hidden, if that is one of the secrets. The rest stays as it was written.
create function hide_field(document text, field text, secrets text[]) returns text
  language sql immutable parallel safe
  return coalesce(
    (select replace(document, '"' || field || '":' || literal, '"' || field || '":"(hidden)"')
     from substring(document, '[{,]"' || field || '":("(?:[^"\\]|\\.)*")') as literal
     where btrim(literal::json #>> '{}', E' \t\r\n') = any(secrets)),
    document);

create function hide_names(document text, ids text[], tags text[]) returns text
  language sql immutable parallel safe
  return hide_field(hide_field(document, 'id', ids), 'tag', tags);
