-- What Lua's manual and its own library do, which the stand-ins must do too, while ticks land
-- everywhere. It passes under `lua` as well.
local function fails(message, f, ...)
  local ok, problem = pcall(f, ...)
  assert(not ok and problem:find(message, 1, true), problem)
end

local function gives(wanted, ...)
  local found = table.pack(...)
  for i = 1, found.n do found[i] = tostring(found[i]) end
  assert(table.concat(found, " ") == wanted, table.concat(found, " "))
end

local function closer(f) return setmetatable({}, {__close = f}) end

local function coroutines()
  local co = coroutine.create(function(a, b) return coroutine.yield(a + b, nil) end)
  gives("true 3 nil", coroutine.resume(co, 1, 2))
  gives("true x nil", coroutine.resume(co, "x", nil))
  gives("false cannot resume dead coroutine", coroutine.resume(co, 1))
  gives("false cannot resume non-suspended coroutine", coroutine.resume(coroutine.running(), 1))
  gives("false 7", coroutine.resume(coroutine.create(error), 7))
  fails("(thread expected, got number)", coroutine.resume, 1)
  fails("function expected", coroutine.wrap)
  fails("cannot close a running coroutine", coroutine.close, (coroutine.running()))
  fails("cannot close a normal coroutine", coroutine.wrap(coroutine.close), (coroutine.running()))

  local closed = 0
  local function body(last)
    local _ <close> = closer(function() closed = closed + 1 end)
    last("why")
  end
  co = coroutine.create(body)
  coroutine.resume(co, coroutine.yield)
  gives("true", coroutine.close(co))
  local wrapped = coroutine.wrap(body)
  fails("why", wrapped, error)
  fails("cannot resume dead coroutine", wrapped)
  gives("2", closed)
  gives("true 5", coroutine.wrap(function() return pcall(math.abs, -5) end)())
end

local function hooks()
  local events = {}
  local function note(event) events[#events + 1] = event end
  gives("nil", debug.gethook())
  debug.sethook(note, "r")
  gives(tostring(note) .. " r 0", debug.gethook())
  debug.sethook()
  assert(#events > 0 and table.concat(events) == ("return"):rep(#events))

  local co = coroutine.create(function() while true do end end)
  debug.sethook(co, function() error("too long", 0) end, "", 1000)
  gives("false too long", coroutine.resume(co))
end

local function chunks(round)
  gives(tostring(round), load("local n = 0 for i = 1, 50 do n = i end return " .. round)())
  setmetatable({}, {__gc = coroutines})
end

local round = 0
repeat
  round = round + 1
  coroutines()
  hooks()
  chunks(round)
until os.clock() > tonumber(...)
