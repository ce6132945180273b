--!strict
type State = { coins: { number }, income: { number }, points: { number } }

local function setup(): State
	return { coins = { 0, 1 }, income = { 0, 0 }, points = { 0, 0 } }
end

local function turn(state: State, seat: number): ()
	state.coins[seat] += roll(6) + state.income[seat]
	local moves = { "save" }
	for _, name in card_names do
		if cards[name].cost <= state.coins[seat] then table.insert(moves, name) end
	end
	local move = ask(seat, "build", moves)
	if move == "save" then return end
	state.coins[seat] -= cards[move].cost
	state.income[seat] += cards[move].income
	state.points[seat] += cards[move].points
	if state.points[seat] >= 10 then win(seat) end
end

return { cards = "village.csv", setup = setup, turn = turn }
