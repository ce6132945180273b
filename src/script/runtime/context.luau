--!strict
-- What the files of the runtime share: the game in progress, and the checks of a call's arguments.

type Position = {
	state: any,
	-- Whose turn it is, and in a `turn` script, whose is next if `end_turn` has said.
	seat: number,
	-- What is read at every move is `false` and not missing, which native code finds sooner.
	next_seat: number | false,
	-- The choice that play waits for: `moves` for the `chooser`, or `offers` for several seats at once.
	question: string?,
	chooser: number?,
	moves: { any }?,
	offers: { [number]: { any } }?,
	is_secret: boolean?,
	-- Sets of seats, with seat 1 as the lowest bit.
	out: number | false,
	winners: number | false,
	payoffs: { number }?,
	-- Where endings are noted: the script's line that ended the game, and whether a tie had to be broken.
	last_line: number?,
	was_tied: boolean?,
	factions: { string }?,
	-- The place of each seat's deck in its pool.
	decks: { number }?,
	-- Each seat's team, and what each seat knows of that. They are replaced, and never changed.
	teams: { any }?,
	teams_seen: { { any } }?,
	-- The seats whose team is shown to all who join it.
	open_to_team: number?,
}

local RULES, LOADING = 0, -100

local whereabouts = debug.info
local sentence: (...any) -> string = ...

local run = {
	-- What the script returns, and what the engine has made of it.
	game = {} :: { [string]: any },
	spec = {} :: { [string]: any },
	seat_count = 0,
	everyone = 0,
	has_turn = false,

	at = { state = nil, seat = 1, next_seat = false, out = false, winners = false } :: Position,
	-- What is running. This changes three times in each move, so it is one number: 0 for the rules, a
	-- seat for its strategy, minus a seat for its `moves`, or `LOADING` or `SCORES`. Above 0 it may only read.
	doing = LOADING,
	LOADING = LOADING,
	SCORES = 100,
	-- The script counts these down. Each of its calls starts with a whole `SLICE`, so it fails alike in
	-- every game and replay.
	steps = 0,
	SLICE = 250,
	-- The turns that have been completed in the game that is played whole.
	turns = 0,
	-- The moves that a strategy was given, and the tables that are frozen until it returns.
	moves = false :: any,
	frozen = false :: { any } | false,
	-- Whether any call of the script's could be a write, so that there is no waiting for the first.
	hides_writes = false,
	-- The number of the strategy file that is choosing.
	file = false :: number | false,
	turn_ended = false,
	asks_in_turn = 0,
	-- The function of Luau's own, such as `table.sort`, that is calling the script back. It cannot wait for a choice.
	called_back_by = false :: string | false,
	-- Who is told of answers, teams and turns, for what the seats remember.
	witness = false :: any,
	-- By seat, in a game that is played whole. The dealer chooses for a seat that has `false`.
	players = {} :: { any },
	is_whole = false,
	notes_endings = false,
	-- Where a seat may look ahead: the answers of this turn so far, and what answers within a try.
	keeps_turns = false,
	heard = false :: any,
	answer_in_try = false :: any,
	add_afterstates = false :: any,
	-- For `test`: the example that games start from, and the statements that the rules have reached.
	example = false :: any,
	reached = {} :: { [number]: boolean },
	-- The sentences of this step, if anyone listens.
	told = false :: { any } | false,

	-- The engine reads these. `line`, `file` and `doing` are those of the last failure.
	engine = { positions = {} :: { Position }, line = 0, file = 0, doing = "" },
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

-- The line of the script that is running, if any is.
function checks.script_line(): number?
	for level = 1, math.huge do
		local file, line = whereabouts(level, "sl")
		if file == "script" or file == nil then
			return line
		end
	end
	return nil
end

local function is_number(value: any): boolean
	return type(value) == "number" and value == value
end
checks.is_number = is_number

function checks.only_in_rules(name: string): ()
	if run.doing ~= RULES then
		error(`{name} changes the game, so only setup and {if run.has_turn then "turn" else "play"} may call it`, 0)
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

-- The dealer has found a fault at this `place` in a table that is not empty. The `culprit` is the
-- function that returned it, if one did.
function checks.refuse_move(moves: { any }, place: number, culprit: any): ()
	local found = if type(moves[place]) == "table" then "a table of another kind" else sentence(moves[place])
	checks.blame(culprit, `entry {place} in the list of moves is {found}, but a move is a text, a number or a list of those; add a move that is not always legal with table.insert`)
end

return run, checks
