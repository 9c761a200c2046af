-- Shows that this primary takes writes, and reports on it. Managed services forbid INFO, or leave fields out.
redis.call('SET', KEYS[1], '', 'PX', 1000)
local info = redis.pcall('INFO', 'memory', 'persistence')
if type(info) ~= 'string' then return {} end
local report = {}
for index, name in ipairs{'used_memory', 'maxmemory', 'maxmemory_policy', 'aof_enabled'} do
  report[index] = info:match('\n' .. name .. ':(%S+)') or ''
end
-- Redis does not hold its buffers for replicas and for its log against `maxmemory`.
if report[1] ~= '' then report[1] = report[1] - (info:match('\nmem_not_counted_for_evict:(%d+)') or 0) end
return report
