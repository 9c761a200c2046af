-- One step of rewriting the events that have some text. A stream cannot be edited, so it is copied under the same ids,
-- and the last step puts the copy in its place. KEYS[3] names the one writer whose copy that is.
-- Returns "busy" while there is another, "done", or else {id, record} of each event that must be given a new record.
local feed, copy, lock = unpack(KEYS)
local writer, lease_ms, text, records = ARGV[1], ARGV[2], ARGV[3], cjson.decode(ARGV[4])

local holder = redis.call('GET', lock)
if holder and holder ~= writer then return 'busy' end
if not holder then
  -- Another writer may have changed the events that these records were made from.
  records = {}
  redis.call('UNLINK', copy)
end
redis.call('SET', lock, writer, 'PX', lease_ms)

local last = redis.call('XREVRANGE', copy, '+', '-', 'COUNT', 1)[1]
local entries, wanted = redis.call('XRANGE', feed, last and '(' .. last[1] or '-', '+', 'COUNT', 50), {}
for _, entry in ipairs(entries) do
  local id, record = entry[1], entry[2][2]
  if not records[id] and record:sub(1, 1) == '{' and record:find(text, 1, true) then
    wanted[#wanted + 1] = {id, record}
  elseif #wanted == 0 then
    redis.call('XADD', copy, id, 'event', records[id] or record)
  end
end
redis.call('PEXPIRE', copy, lease_ms)
if #wanted > 0 or #entries == 50 then return wanted end

local expires_at = redis.call('PEXPIRETIME', feed)
redis.call('UNLINK', feed, lock)
if redis.call('EXISTS', copy) == 1 then
  redis.call('RENAME', copy, feed)
  if expires_at == -1 then redis.call('PERSIST', feed) else redis.call('PEXPIREAT', feed, expires_at) end
end
return 'done'
