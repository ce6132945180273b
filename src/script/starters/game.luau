--!strict
-- A game to start from: a race in which you walk safely, or sprint and risk a fall.
--   playtest test FILE     checks that it keeps the engine's rules
--   playtest replay FILE   tells one game
--   playtest run FILE      says who wins

-- All that lasts from turn to turn goes in the state, which every seat sees: numbers, text, booleans, and tables of them.
type State = { squares: { number } }

local function setup(): State
	return { squares = table.create(seats, 0) }
end

-- One whole turn, in the order of the rulebook. When it returns, the next seat moves.
local function turn(state: State, seat: number): ()
	-- `ask` waits for a seat to choose from a list. Ask any seat, as often as the rules do.
	local move = ask(seat, "pace", { "walk", "sprint" })
	local steps = if move == "walk" then rules.walk else roll(rules.sides)
	if move == "sprint" and steps == 1 then
		count("fall")
		tell("Seat %* sprints, rolls a 1, and falls back to the start.", seat)
		state.squares[seat] = 0
	else
		state.squares[seat] += steps
		tell("Seat %* %*s %* squares, to %*.", seat, move, steps, state.squares[seat])
	end
	if state.squares[seat] >= rules.goal then
		win(seat)
	end
end

-- A strategy gets what its seat may know, the legal moves, and its parameters. `view.question` says what is asked.
local function careful(view: { seat: number, state: State }, _moves: { Move }, me: { limit: number }): Move
	return if view.state.squares[view.seat] < me.limit then "sprint" else "walk"
end

return {
	about = "Walk or sprint to the goal",
	-- One number, or a range, which adds the option `players`.
	seats = { min = 2, max = 4 },
	-- Each option can be changed with --set, and varied with compare.
	options = {
		goal = { default = 20, min = 1, max = 100, about = "Squares to the finish" },
		walk = { default = 2, min = 1, max = 10, about = "Squares in a walk" },
		sides = { default = 6, min = 2, max = 20, about = "Faces of the sprinting die" },
	},
	events = { fall = "Falls" },
	setup = setup,
	turn = turn,
	scores = function(state: State): { number }
		return state.squares
	end,
	-- The first is the default player.
	strategies = {
		{ name = "careful", about = "Sprints until it has much to lose", parameters = { limit = 8 }, choose = careful },
	},
}
