--!strict
-- The game of scenarios/games/pig.luau, written with `turn`.

type State = { scores: { number }, pot: number }

local MOVES = { "roll", "hold" }

local function turn(state: State, seat: number): ()
	while ask(seat, "roll or hold", MOVES) == "roll" do
		local face = roll(6)
		if face == 1 then
			count("bust")
			tell("Seat %* rolls a 1, and loses the pot of %*.", seat, state.pot)
			state.pot = 0
			return
		end
		state.pot += face
		tell("Seat %* rolls %*: the pot is %*.", seat, face, state.pot)
		if state.scores[seat] + state.pot >= rules.goal then
			state.scores[seat] += state.pot
			return win(seat)
		end
	end
	state.scores[seat] += state.pot
	tell("Seat %* holds, and has %*.", seat, state.scores[seat])
	state.pot = 0
end

local function hold(view: { state: State }, _moves: { Move }, me: { at: number }): Move
	return if view.state.pot >= me.at then "hold" else "roll"
end

return {
	about = "Roll for a growing pot, and hold before a 1 takes it",
	seats = 2,
	options = { goal = { default = 100, min = 1, max = 1000, about = "Score that wins", only_at_the_end = true } },
	events = { bust = "Turns ended by a 1" },
	setup = function(): State
		return { scores = { 0, 0 }, pot = 0 }
	end,
	turn = turn,
	scores = function(state: State): { number }
		return state.scores
	end,
	strategies = {
		{ name = "hold", about = "Holds once the pot is large enough", parameters = { at = 20 }, choose = hold },
	},
}
