-- Goes before a script, to give WAIT a write to wait on even if the script only reads. Replication keeps its order,
-- so a replica that has this write has all that was read. It changes nothing, and it uses the script's own key
-- because no other is sure to be on this node while a cluster moves slots.
if redis.call('PEXPIRE', KEYS[1], 60000, 'NX') == 1 then
  redis.call('PERSIST', KEYS[1])
else
  redis.call('PEXPIREAT', KEYS[1], redis.call('PEXPIRETIME', KEYS[1]))
end
