-- Behind a backup, a longer wait for a lock would hold up the schedulers that are still running.
set local lock_timeout = '500ms';

alter table replay
  -- The edit of fields, in JSON. It may quote customers' data, so it goes when the replay ends.
  add column field_edit text,
  -- Why a running replay makes no progress.
  add column waiting_for text,
  -- A scheduler from before this column would replay the jobs without their edit. It does not count
  -- them here, so its step fails, and leaves them to a newer one.
  add column edited bigint not null default 0,
  add constraint field_edits_need_a_newer_scheduler check (field_edit is null or edited = replayed);
