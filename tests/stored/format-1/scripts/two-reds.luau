--!strict
-- For Accumulation: saves for red dice until it owns enough, and then buys greens.
local function choose(view: { red: number }, moves: { Move }, me: { reds: number }): Move
	local wanted = if view.red < me.reds then "red" else "green"
	return if table.find(moves, wanted) then wanted else moves[table.find(moves, "stop") or 1]
end

return { parameters = { reds = 2 }, choose = choose }
