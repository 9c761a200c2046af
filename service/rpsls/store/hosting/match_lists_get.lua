-- The last entries before a cursor, in each of the lists whose suffixes are given.
local entries = {}
for index = 3, #ARGV do
  local found = redis.call('ZRANGE', KEYS[1] .. ARGV[index], ARGV[1], '-', 'BYLEX', 'REV', 'LIMIT', 0, ARGV[2])
  for _, entry in ipairs(found) do entries[#entries + 1] = entry end
end
return entries
