-- usage: lua5.1 health_test.lua HEALTH_SCRIPT. Argo CD's interpreter implements Lua 5.1.
local script = assert(loadfile(arg[1]))

local function resource(observedGeneration, conditions, spec)
  local list = {}
  for type, status in pairs(conditions) do
    table.insert(list, { type = type, status = status, message = "about " .. type })
  end
  return {
    metadata = { generation = 2 },
    spec = spec or {},
    status = { observedGeneration = observedGeneration, conditions = list },
  }
end

local cases = {
  { "no status", { metadata = { generation = 1 } }, "Progressing" },
  { "not yet seen", { metadata = { generation = 1 }, status = { observedGeneration = -1 } }, "Progressing" },
  { "no conditions", { metadata = { generation = 1 }, status = { observedGeneration = 1 } }, "Progressing" },
  { "ready", resource(2, { Ready = "True", Reconciling = "False", Stalled = "False" }), "Healthy", "about Ready" },
  { "ready for an older spec", resource(1, { Ready = "True" }), "Progressing" },
  { "stalled on an older spec", resource(1, { Stalled = "True" }), "Progressing" },
  { "reconciling", resource(2, { Ready = "False", Reconciling = "True" }), "Progressing", "about Reconciling" },
  { "reconciling while ready", resource(2, { Ready = "True", Reconciling = "True" }), "Progressing" },
  { "available but not ready", resource(2, { Ready = "False", Available = "True" }), "Progressing", "about Ready" },
  { "readiness unknown", resource(2, { Ready = "Unknown" }), "Progressing" },
  { "stalled", resource(2, { Ready = "False", Stalled = "True" }), "Degraded", "about Stalled" },
  { "stalled while ready", resource(2, { Ready = "True", Stalled = "True" }), "Degraded" },
  { "paused", resource(2, { Ready = "True" }, { paused = true }), "Suspended" },
  { "not paused", resource(2, { Ready = "True" }, { paused = false }), "Healthy" },
}

for _, case in ipairs(cases) do
  local name, obj, status, message = unpack(case)
  -- Argo CD withholds most of the standard library, so the script gets only what it uses.
  local health = setfenv(script, { obj = obj, ipairs = ipairs })()
  assert(health.status == status, name .. ": expected " .. status .. ", found " .. tostring(health.status))
  assert(type(health.message) == "string", name .. ": no message")
  assert(message == nil or health.message == message, name .. ": wrong message: " .. health.message)
end
