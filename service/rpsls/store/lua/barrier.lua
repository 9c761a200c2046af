-- A write for WAIT to wait on. Replication keeps its order, so a replica that has this has all that came before.
return redis.call('SET', KEYS[1], '', 'PX', 1000)
