-- Goes on until the test lets go of this lock.
select pg_advisory_xact_lock(9001);
create table migrated_slowly (n int);
