-- Behind a backup, a longer wait for a lock would hold up the schedulers that are still running.
set local lock_timeout = '500ms';

-- How far the job is suspected of having killed a worker, as the worker that returned it said.
alter table pending add column suspicion smallint not null default 0;

alter table lane
  add column created_at timestamptz not null default now(),
  -- When a worker last listed the type among its handlers, or ran a job of it.
  add column served_at timestamptz;

-- From here on this is when workers first refused the type, and it stays until one takes it.
update lane set unhandled_at = null where unhandled_at is not null;

-- Why a lane's due jobs are not running, or null.
create or replace view lane_hold as
select l.id as lane,
       case
         when q.paused then 'paused'
         when q.workers = 0 or l.unhandled_at is not null then 'no-worker'
         when q.breaker_enabled and l.breaker = 'open' then 'breaker-open'
         when q.rate_per_second is not null or q.max_in_flight is not null
           or q.breaker_enabled and l.breaker = 'ramping' then 'limited'
       end as hold
from lane l join queue q on q.name = l.queue;

-- The lanes that lists, metrics and limits count. A lane's row is never deleted, because a service
-- may be about to store a job in it. A new one counts while its first jobs are being stored.
create view listed_lane as
select id, queue, type, served
from (select l.*, coalesce(served_at > now() - interval '7 days', false) as served from lane l) l
  left join lane_total t on t.lane = l.id
where served
   or created_at > now() - interval '15 s'
   or t.waiting + t.blocked + t.dispatched + t.dead + t.succeeded + t.ignored > 0;

-- Likewise for queues. Only those that are not `wanted` count against the limit.
create view listed_queue as
select name, wanted
from (select q.name, l.queue is not null as in_use,
             q.name = 'default' or q.workers > 0 or coalesce(l.served, false)
               or q.paused or q.breaker_enabled
               or num_nonnulls(q.policy, q.rate_per_second, q.max_in_flight) > 0 as wanted
      from queue q
        left join (select queue, bool_or(served) as served from listed_lane group by queue) l
          on l.queue = q.name) q
where wanted or in_use;

-- Joining and leaving a line take turns under a lock for each queue, or a job could join behind one
-- that is just leaving. Locks are taken in one order.
create function lock_lines(lanes int[]) returns void language plpgsql as $$
begin
  perform pg_advisory_xact_lock('pending'::regclass::int, key)
  from (select distinct hashtext(queue) as key from lane where id = any(lanes) order by 1) queues;
end $$;

create or replace function join_line() returns trigger language plpgsql set enable_seqscan = off as $$
begin
  perform pg_advisory_xact_lock(tg_relid::int, (select hashtext(queue) from lane where id = new.lane));
  new.order_place := nextval('order_places');
  new.blocked := exists (select from pending where order_key = new.order_key);
  return new;
end $$;

create or replace function leave_line() returns trigger language plpgsql set enable_seqscan = off as $$
begin
  if exists (select from gone where order_key is not null) then
    perform lock_lines(array(select distinct lane from gone where order_key is not null));
    update pending set blocked = false, due_at = greatest(due_at, now())
    where blocked and serial = any(array(
      -- The bound skips the index entries of the jobs that left before, which stay until a vacuum.
      select (select serial from pending
              where order_key = gone.order_key and order_place > gone.order_place
              order by order_place limit 1)
      from gone where order_key is not null and not blocked));
  end if;
  return null;
end $$;
