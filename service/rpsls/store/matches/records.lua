-- The record of each of some matches.
local records = {}
for index, key in ipairs(KEYS) do records[index] = redis.call('HGET', key, 'match') end
return records
