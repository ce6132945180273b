--!strict
-- Shut the Box, with tiles from 1 to 9 and always two dice.
--
-- Roll, and shut any open tiles that add up to the roll. Shut them all to win. If none add up, you lose.

type State = { open: { boolean }, roll: number }

-- Each set of open tiles from `first` up that adds `left` to the tiles `so_far`.
local function add_sets(open: { boolean }, first: number, left: number, so_far: { number }, sets: { { number } }): ()
	if left == 0 then
		table.insert(sets, so_far)
	end
	for tile = first, math.min(left, #open) do
		if open[tile] then
			local more = table.clone(so_far)
			table.insert(more, tile)
			add_sets(open, tile + 1, left - tile, more, sets)
		end
	end
end

local function turn(state: State, seat: number): ()
	state.roll = if rules.one_by_one then roll(6) + roll(6) else roll(6, 2)
	local sets: { { number } } = {}
	add_sets(state.open, 1, state.roll, {}, sets)
	if #sets == 0 then
		return lose()
	end
	for _, tile in ask(seat, "shut", sets) :: { number } do
		state.open[tile] = false
	end
	if not table.find(state.open, true) then
		win(seat)
	end
end

return {
	about = "Shut tiles that add up to each roll, until all are shut",
	seats = 1,
	options = {
		tiles = { default = 9, min = 2, max = 12, about = "The highest tile" },
		one_by_one = { default = false, about = "Whether each die is rolled by a call of its own, which changes only the solver's work" },
	},
	setup = function(): State
		return { open = table.create(rules.tiles :: number, true) :: { boolean }, roll = 0 }
	end,
	turn = turn,
}
