--!strict
-- A strategy to start from. It works in any game:
--   playtest games GAME                        shows the view and moves that it gets there
--   playtest run GAME -p FILE:whim=0.2 -p random

-- Returns one of `moves`. It remembers nothing from one call to the next.
local function choose(_view: { [string]: any }, moves: { any }, me: { whim: number }): any
	if roll(100) <= 100 * me.whim then
		return pick(moves)
	end
	return moves[1]
end

return {
	parameters = {
		whim = { default = 0.1, min = 0, max = 1, about = "How often it plays at random" },
	},
	choose = choose,
}
