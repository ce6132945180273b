--!strict
-- What the files of the runtime share: the game in progress, and the checks of a call's arguments.

type Position = {
	state: any,
	-- Whose turn it is, and in a `turn` script, whose is next if `end_turn` has said.
	seat: number,
	next_seat: number?,
	-- The choice that play waits for: `moves` for the `chooser`, or `offers` for several seats at once.
	question: string?,
	chooser: number?,
	moves: { any }?,
	offers: { [number]: { any } }?,
	is_secret: boolean?,
	-- Sets of seats, with seat 1 as the lowest bit.
	out: number?,
	winners: number?,
	payoffs: { number }?,
	factions: { string }?,
	-- Each seat's team, and what each seat knows of that. They are replaced, and never changed.
	teams: { any }?,
	teams_seen: { { any } }?,
	-- The seats whose team is shown to all who join it.
	open_to_team: number?,
}
type Draw = (options: number, stream: number) -> number

local whereabouts = debug.info
local sentence: (...any) -> string = ...

local run = {
	-- What the script returns, and what the engine has made of it.
	game = {} :: { [string]: any },
	spec = {} :: { [string]: any },
	seat_count = 0,
	everyone = 0,

	at = { state = nil, seat = 1 } :: Position,
	-- What is running: "loading", "rules", "moves", "scores", or a "strategy".
	doing = "loading",
	turn_ended = false,
	counted = false,
	-- Whether the dealer is told of answers and turns, for what the seats remember.
	keeps_history = false,
	draw_below = nil :: Draw?,
	-- In a game that is played whole, the dealer has the dice.
	draw_for_dealer = nil :: Draw?,
	-- The sentences of this step, if anyone listens.
	told = nil :: { any }?,

	-- The engine reads these. `line` and `doing` are those of the last failure.
	engine = { positions = {} :: { Position }, counts = {} :: { number }, gains = {} :: { number }, line = 0, doing = "" },
}

local checks = {}

-- For what is wrong with the result of one of the script's functions. Other errors have level 0, and
-- the driver finds the script's line.
function checks.blame(culprit: any, fault: string): ()
	if culprit == nil then
		error(fault, 0)
	end
	local file, line = whereabouts(culprit :: () -> (), "sl")
	error(`{file}:{line}: {fault}`, 0)
end

local function is_number(value: any): boolean
	return type(value) == "number" and value == value
end
checks.is_number = is_number

function checks.only_in_rules(name: string): ()
	if run.doing ~= "rules" then
		error(`{name} changes the game, so only setup and {if run.game.turn then "turn" else "play"} may call it`, 0)
	end
end

function checks.whole(what: string, value: any, least: number, most: number): ()
	if type(value) ~= "number" or value % 1 ~= 0 or value < least or value > most then
		error(`{what} must be a whole number from {least} to {most}, not {sentence(value)}`, 0)
	end
end

-- Gives the seat's bit.
function checks.seat(seat: any): number
	if type(seat) ~= "number" or seat % 1 ~= 0 or seat < 1 or seat > run.seat_count then
		checks.whole("a seat", seat, 1, run.seat_count)
	end
	return bit32.lshift(1, seat - 1)
end

local function entries_in(list: { [any]: any }): number
	local entries = 0
	for key in list do
		entries += if type(key) == "number" then 1 else 0
	end
	return entries
end

local function has_parts(move: any): boolean
	if type(move) ~= "table" then
		return false
	end
	local parts = 0
	for key, part in move :: { [any]: any } do
		parts += 1
		if key ~= parts or (type(part) ~= "string" and not is_number(part)) then
			return false
		end
	end
	return parts > 0
end

-- For a table that is not empty. The `culprit` is the function that returned it, if one did. True if any move has parts.
function checks.moves(moves: { any }, culprit: any): boolean
	local any_has_parts = false
	for place = 1, math.max(entries_in(moves), 1) do
		local move = moves[place]
		if type(move) == "string" or is_number(move) then
			continue
		elseif not has_parts(move) then
			local found = if type(move) == "table" then "a table of another kind" else sentence(move)
			checks.blame(culprit, `entry {place} in the list of moves is {found}, but a move is a text, a number or a list of those; add a move that is not always legal with table.insert`)
		end
		any_has_parts = true
	end
	return any_has_parts
end

return run, checks
