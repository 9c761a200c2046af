-- The last entries before a cursor, in each of the lists.
local entries = {}
for _, list in ipairs(KEYS) do
  local found = redis.call('ZRANGE', list, ARGV[1], '-', 'BYLEX', 'REV', 'LIMIT', 0, ARGV[2])
  for _, entry in ipairs(found) do entries[#entries + 1] = entry end
end
return entries
