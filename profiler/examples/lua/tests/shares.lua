-- Three pairs, each of which splits its time into a third and two thirds: between a function and
-- a coroutine, between two callers of a C function, and between two lines. Takes a number of rounds.
local function spin(n)
  local x = 0
  for i = 1, n do x = x ~ i end
  return x
end

local function third(n) spin(n) end
local function two_thirds(n) spin(2 * n) end
local resume = coroutine.wrap(function(n)
  while true do
    two_thirds(n)
    n = coroutine.yield()
  end
end)

local text = ("x"):rep(1000)
local function c_third(n) for _ = 1, n do text:find("%d") end end
local function c_two_thirds(n) for _ = 1, 2 * n do text:find("%d") end end

local function lines(n)
  local x = 0
  for i = 1, n do x = x ~ i end -- a third
  for i = 1, 2 * n do x = x ~ i end -- two thirds
  return x
end

-- The sizes vary, so that no round keeps step with the ticks.
math.randomseed(1)
for _ = 1, tonumber(...) do
  local n = math.random(10, 50)
  third(1000 * n)
  resume(1000 * n)
  c_third(n // 2)
  c_two_thirds(n // 2)
  lines(1000 * n)
end
