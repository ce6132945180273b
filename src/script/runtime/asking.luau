--!strict
-- `ask` and its kin: the choices within a `turn`.
--
-- In a game that is played whole, they call the player at once. Otherwise the turn is a coroutine,
-- which waits for the engine's next step.

local MAX_ASKS_IN_A_TURN = 100_000

local yield = coroutine.yield

local run: any, checks: any, api: { [string]: any }, dealer: any, sentence: (...any) -> string, guards: any, constants: { [any]: number } = ...
local begin: (state: any, may_only_read: boolean) -> () = guards.begin
local check_seat: (any) -> number, check_moves: ({ any }, any) -> boolean = checks.seat, checks.moves

local asking = {
	-- Thrown to leave a turn that asks after the game has ended.
	GAME_OVER = table.freeze({}),
	-- In a game that is played whole: gives the place of a seat's move.
	consult = nil :: ((seat: number, moves: { any }) -> number)?,
	asks_in_turn = 0,
}

-- The constants that have been found to be lists of moves.
local known_lists: { [any]: boolean } = {}

local function check_question(name: string, question: any): ()
	local at, game = run.at, run.game
	if run.doing ~= "rules" or at.state == nil or not game.turn then
		error(`only turn may call {name}; for a choice before play begins, ask it in the first turn`, 0)
	elseif at.winners then
		error(asking.GAME_OVER, 0)
	elseif type(question) ~= "string" then
		local form = if name == "ask_all" then 'ask_all("bid", moves_by_seat)' else `{name}(seat, "play", moves)`
		error(`the question must be a text, as in {form}, and not {sentence(question)}`, 0)
	end
end

local function check_offer(seat: number, question: string, moves: any): ()
	if known_lists[moves] then
		return
	elseif type(moves) ~= "table" then
		error(`the moves of seat {seat} for "{question}" must be a list, such as \{ "yes", "no" }, and not {sentence(moves)}`, 0)
	elseif next(moves :: { any }) == nil then
		error(`seat {seat} has no move for "{question}"; add one such as "pass", or ask only when there is a choice`, 0)
	end
	check_moves(moves, nil)
	known_lists[moves] = constants[moves] and true
end

-- Back in the rules, with a new allowance of steps.
local function go_on(at: any): ()
	at.question, at.chooser, at.moves, at.offers, at.is_secret = nil, nil, nil, nil, nil
	if asking.consult then
		run.doing = "rules"
		begin(at.state, false)
		guards.after_move()
		asking.asks_in_turn += 1
		if asking.asks_in_turn > MAX_ASKS_IN_A_TURN then
			error("a turn never ends: it has asked 100,000 times", 0)
		end
	end
end

local function ask(name: string, seat: number, question: string, moves: { any }, is_secret: boolean?): any
	check_question(name, question)
	local hearers = check_seat(seat)
	check_offer(seat, question, moves)
	local at, consult = run.at, asking.consult
	at.question = question
	local place
	if consult then
		place = consult(seat, moves)
	else
		at.chooser, at.moves, at.is_secret = seat, moves, is_secret
		place = yield()
	end
	go_on(at)
	if run.keeps_history then
		dealer.answered(seat, question, moves[place], if is_secret then hearers else run.everyone)
	end
	return moves[place]
end

function api.ask(seat: number, question: string, moves: { any }): any
	return ask("ask", seat, question, moves, nil)
end

function api.ask_secretly(seat: number, question: string, moves: { any }): any
	return ask("ask_secretly", seat, question, moves, true)
end

function api.ask_all(question: string, moves_by_seat: { [number]: any }): { [number]: any }
	check_question("ask_all", question)
	if type(moves_by_seat) ~= "table" then
		error(`ask_all needs a list of moves for each seat, such as \{ \{ 1, 2 }, \{ 1, 3 } }, and not {sentence(moves_by_seat)}`, 0)
	end
	local at, consult = run.at, asking.consult
	local offers: { [number]: { any } }, answers: { [number]: any } = {}, {}
	for seat, moves in moves_by_seat do
		checks.whole("each key in the moves of ask_all is a seat, and", seat, 1, run.seat_count)
		if moves then
			check_offer(seat, question, moves)
			offers[seat] = moves
		end
	end
	if next(offers) == nil then
		return answers
	end
	at.question = question
	local places: { [number]: number } = {}
	if consult then
		for seat = 1, run.seat_count do
			if offers[seat] then
				places[seat] = consult(seat, offers[seat])
			end
		end
	else
		at.offers = offers
		places = yield()
	end
	go_on(at)
	for seat = 1, run.seat_count do
		if offers[seat] then
			answers[seat] = offers[seat][places[seat]]
			if run.keeps_history then
				dealer.answered(seat, question, answers[seat], run.everyone)
			end
		end
	end
	return answers
end

return asking
