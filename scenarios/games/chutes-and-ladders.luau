--!strict
-- Chutes and Ladders. Nobody chooses anything, so it has no `moves`.

type State = { squares: { number } }

local JUMPS: { [number]: number } = {
	[1] = 38, [4] = 14, [9] = 31, [21] = 42, [28] = 84, [36] = 44, [51] = 67, [71] = 91, [80] = 100,
	[16] = 6, [47] = 26, [49] = 11, [56] = 53, [62] = 19, [64] = 60, [87] = 24, [93] = 73, [95] = 75, [98] = 78,
}

local function play(state: State, seat: number): ()
	local face = roll(6)
	local square = state.squares[seat] + face
	if square > 100 then
		square = if rules.exact_finish then state.squares[seat] else 100
	elseif JUMPS[square] then
		count(if JUMPS[square] > square then "ladder" else "chute")
		square = JUMPS[square]
	end
	state.squares[seat] = square
	tell("Seat %* rolls %*, and ends on %*.", seat, face, square)
	if square == 100 then
		win(seat)
	else
		end_turn()
	end
end

return {
	about = "Climb ladders and slide down chutes on the way to 100",
	seats = { min = 1, max = 4, default = 2 },
	options = {
		exact_finish = { default = true, readings = { false }, about = "A roll past 100 is lost" },
	},
	events = { ladder = "Ladders climbed", chute = "Chutes taken" },
	setup = function(): State
		return { squares = table.create(seats, 0) }
	end,
	play = play,
}
