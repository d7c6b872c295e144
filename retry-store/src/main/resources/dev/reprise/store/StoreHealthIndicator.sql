-- name: require-writable
-- Fails as a write would, but takes no right on any table.
do $$
begin
  if current_setting('transaction_read_only') = 'on' then
    raise read_only_sql_transaction;
  end if;
end $$
