-- A job with no key and no trace is in none of these. With `serial + 0`, no plan takes the primary
-- key in their place. A build that was cut short leaves an invalid index behind.
drop index concurrently if exists job_by_key;
create index concurrently job_by_key on job (indexed_key(key), (serial + 0)) where key is not null;

drop index concurrently if exists job_by_origin_trace;
create index concurrently job_by_origin_trace
  on job (indexed_trace_id(origin_trace_id(origin)), (serial + 0))
  where origin_trace_id(origin) is not null;

-- The span that failed is mostly in the record's own trace, and one entry is then enough.
drop index concurrently if exists job_by_header_trace;
create index concurrently job_by_header_trace
  on job (indexed_trace_id(header_trace_id(headers)), (serial + 0))
  where nullif(header_trace_id(headers), origin_trace_id(origin)) is not null;

-- An erasure looks for the entries that name its jobs.
drop index concurrently if exists audit_by_target;
create index concurrently audit_by_target on audit (target) where action like 'job.%';

drop index concurrently if exists audit_with_filter;
create index concurrently audit_with_filter on audit (at) where detail like '%"filter":%';
