-- name: prepare
insert into queue (name) values ('json'), ('avro');
insert into lane (queue, type) values ('json', 'default'), ('avro', 'default');
drop index job_by_key, job_by_origin_trace, job_by_header_trace;
create table seed (jobs int, scanned int, epoch bigint);
insert into seed values (:jobs, :scanned, millis(now() - interval '1 day'));
-- Job n was accepted n milliseconds after the epoch. The lanes are those of default, json and avro.
create view seeded as
select n, serial_at(from_millis(epoch)) + (n::bigint << 22) as serial, from_millis(epoch + n) as at,
       case when n <= scanned then 2 when n <= 2 * scanned then 3 else 1 end as lane
from seed, generate_series(1, jobs) n;
create function avro_string(value text) returns bytea language sql
  return set_byte('\x00', 0, 2 * length(value)) || convert_to(value, 'UTF8')

-- name: jobs
insert into job (serial, accepted_at, lane, size, queue, id, policy, tags, key, origin, value)
select serial, at, lane, length(value), (array['default', 'json', 'avro'])[lane], 'job-' || n,
       'backoff=fixed(1d)', case when n % 10 = 0 then array['tag-' || n] end,
       convert_to('order-' || n, 'UTF8'),
       convert_to('{"topic":"orders","trace":{"traceparent":"00-' || noise || '-00f067aa0ba902b7-01"}}', 'UTF8'),
       value
from (select *, case lane
        when 2 then convert_to(rpad(
          '{"orderId":"order-' || n || '","customer":{"id":"c-' || n % 50000 || '","name":"Ada Lovelace"},"items":['
            || repeat('{"sku":"' || left(noise, 12) || '","title":"A thing","quantity":2,"price":19.99},', 11)
            || '{"sku":"post"}],"status":"paid","cents":' || n % 1000 || ',"note":"', 1022, noise) || '"}', 'UTF8')
        when 3 then '\x00'::bytea || int4send(:schemaId) || avro_string('order-' || n)
          || avro_string('c-' || n % 50000) || avro_string('paid') || avro_string(noise)
        else convert_to(noise, 'UTF8')
      end as value
      from (select *, md5(n::text) as noise from seeded offset 0) s offset 0) s

-- name: states
insert into job_tag select 'tag-' || n, serial from seeded where n % 10 = 0;
insert into attempt (serial, ended_at, number, outcome, error_name, error_message)
select serial, at, 1, 'failed', 'http-503', 'Service Unavailable' from seeded;
insert into dead (serial, died_at, cause, lane, turn, attempts, reason, error_name, error_message)
select serial, at, lane, lane, 0, 1, 'exhausted', 'http-503', 'Service Unavailable'
from seeded where lane = 2;
insert into finished (serial, ended_at, lane, turn, attempts, state)
select serial, at, lane, 0, 1, 'succeeded' from seeded where lane <> 2
