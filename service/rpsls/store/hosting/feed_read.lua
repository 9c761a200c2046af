-- The events after a cursor, as {id, record}. A page ends early once it has this many bytes.
local cursor, limit, room = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local events = {}
while #events < limit and room > 0 do
  local entry = redis.call('XRANGE', KEYS[1], '(' .. cursor, '+', 'COUNT', 1)[1]
  if not entry then break end
  cursor, room = entry[1], room - #entry[2][2]
  events[#events + 1] = {cursor, entry[2][2]}
end
return events
