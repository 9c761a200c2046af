-- The sums of the counts in these hashes, as {field, sum}.
local sums, found = {}, {}
for _, day in ipairs(KEYS) do
  local counts = redis.call('HGETALL', day)
  for index = 1, #counts, 2 do sums[counts[index]] = (sums[counts[index]] or 0) + counts[index + 1] end
end
for field, sum in pairs(sums) do found[#found + 1] = {field, sum} end
return found
