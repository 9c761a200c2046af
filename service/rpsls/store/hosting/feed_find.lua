-- One step of looking for some text in the events that release 1.1.0 stored, which come first and are JSON.
-- Returns 1 if it is there, 0 if it is not, or else the id to go on from.
local entries = redis.call('XRANGE', KEYS[1], '(' .. ARGV[1], '+', 'COUNT', 100)
for _, entry in ipairs(entries) do
  if entry[2][2]:sub(1, 1) ~= '{' then return 0 end
  if entry[2][2]:find(ARGV[2], 1, true) then return 1 end
end
return #entries == 100 and entries[100][1] or 0
