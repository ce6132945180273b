--!strict
-- A test of memory: the first seat is shown the other's card, and must name it at its next choice.

type State = { has_looked: boolean }

local SUITS = { "clubs", "diamonds", "hearts", "spades" }

local function setup(): State
	new_pile("deck", "nobody")
	new_pile("shown", 1)
	new_pile("held", 2)
	for _, suit in SUITS do
		add("deck", suit)
	end
	deal("deck", "held")
	return { has_looked = false }
end

local function moves(state: State): { string }
	return if state.has_looked then SUITS else { "look" }
end

local function play(state: State, _seat: number, move: string): ()
	if state.has_looked then
		win(if cards_in("held")[1] == move then 1 else 2)
		return
	end
	-- The card is out of sight again before the seat has its choice.
	move_all("held", "shown")
	move_all("shown", "held")
	state.has_looked = true
end

return { seats = 2, setup = setup, moves = moves, play = play }
