--!strict
-- A shop that is small enough to solve.
--
-- Each player has three turns. On the first, buy one thing for points, if you like. On each,
-- roll a die for points. What you own adds to every roll. The most points win.

type State = { points: { number }, owns: { { [string]: boolean } }, round: number }

local GOODS = { "boots", "charm", "flag", "glove", "map", "ring" }

local function bonus(owns: { [string]: boolean }, face: number): number
	return (if owns.boots then 2 else 0)
		+ (if owns.charm and face == 1 then 4 else 0)
		+ (if owns.glove then 1 else 0)
		+ (if owns.map and face >= 4 then 3 else 0)
		+ (if owns.ring then 1 else 0)
end

local function turn(state: State, seat: number): ()
	local owns, offers = state.owns[seat], { "pass" }
	for _, name in GOODS do
		if may_buy(seat, name) then
			table.insert(offers, name)
		end
	end
	local bought = if state.round == 1 then ask(seat, "buy", offers) else "pass"
	if bought ~= "pass" then
		owns[bought] = true
		state.points[seat] -= rules[`{bought}_cost`]
		gain(seat, bought)
	end
	local face = roll(6)
	state.points[seat] += face + bonus(owns, face)
	if seat == 2 and state.round == 3 then
		win_highest(state.points)
	end
	state.round += seat - 1
end

local options: { [string]: any } = {}
local items = {}
for place, cost in { 1, 4, 2, 4, 2, 6 } do
	options[`{GOODS[place]}_cost`] = { default = cost, min = 0, max = 20 }
	items[GOODS[place]] = { price = `{GOODS[place]}_cost`, currency = "point" }
end

return {
	seats = 2,
	options = options,
	items = items,
	setup = function(): State
		return { points = { 0, 0 }, owns = { {}, {} }, round = 1 }
	end,
	turn = turn,
	scores = function(state: State): { number }
		return state.points
	end,
}
