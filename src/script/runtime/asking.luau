--!strict
-- `ask` and its kin: the choices within a `turn`.
--
-- In a game that is played whole, they get the answer at once. Otherwise the turn is a coroutine,
-- which waits for the engine's next step.

type Offer = (seat: number, moves: any, question: string?, at_once: boolean?) -> (any, any)

local RULES = 0
local MAX_ASKS_IN_A_TURN = 100_000

local yield = coroutine.yield

local run: any, checks: any, api: { [string]: any }, dealer: any, sentence: (...any) -> string, strategies: any = ...
local SLICE: number = run.SLICE
local offer: Offer, choose: (any, number, { any }, string) -> number = dealer.offer, strategies.choose

-- Thrown to leave a turn that asks after the game has ended.
local GAME_OVER = table.freeze({})

local function refuse_question(name: string, question: any): ()
	local at: any = run.at
	if run.doing ~= RULES or not run.has_turn or (at :: any).state == nil then
		error(`only turn may call {name}; for a choice before play begins, ask it in the first turn`, 0)
	elseif run.called_back_by then
		error(`{name} cannot be called from the function that {run.called_back_by} is given; ask before, and keep the answers in a table`, 0)
	elseif at.winners then
		error(GAME_OVER, 0)
	end
	local form = if name == "ask_all" then 'ask_all("bid", moves_by_seat)' else `{name}(seat, "play", moves)`
	error(`the question must be a text, as in {form}, and not {sentence(question)}`, 0)
end

local function may_ask(at: any, question: any): boolean
	return run.doing == RULES and run.has_turn :: boolean and at.state ~= nil and not at.winners and not run.called_back_by and type(question) == "string"
end

local function refuse_offer(seat: number, question: string, moves: any, place: number): ()
	if type(moves) ~= "table" then
		error(`the moves of seat {seat} for "{question}" must be a list, such as \{ "yes", "no" }, and not {sentence(moves)}`, 0)
	elseif next(moves :: { any }) == nil then
		error(`seat {seat} has no move for "{question}"; add one such as "pass", or ask only when there is a choice`, 0)
	end
	checks.refuse_move(moves, place, nil)
end

-- Back in the rules, with a new allowance of steps.
local function go_on(): ()
	local asks = run.asks_in_turn + 1
	run.doing, run.steps, run.asks_in_turn = RULES, SLICE, asks
	if asks > MAX_ASKS_IN_A_TURN then
		error("a turn never ends: it has asked 100,000 times", 0)
	end
end

local function wait_for_engine(at: any, question: string): any
	at.question = question
	local answer = yield()
	at.question, at.chooser, at.moves, at.offers, at.is_secret = nil, nil, nil, nil, nil
	return answer
end

local function note_heard(seat: number, move: any, is_secret: boolean?): ()
	table.insert(run.heard, { seat = seat, move = if type(move) == "table" then table.clone(move :: { any }) else move, is_secret = is_secret })
end

local function asker(name: string, is_secret: boolean?): (number, string, { any }) -> any
	return function(seat: number, question: string, moves: { any }): any
		local at = run.at
		if run.answer_in_try then
			return (run.answer_in_try :: any)(seat, question, moves, is_secret)
		elseif not may_ask(at, question) then
			refuse_question(name, question)
		end
		local place: any, fault = offer(seat, moves, question)
		if not place then
			refuse_offer(seat, question, moves, fault)
		elseif place == 0 and run.is_whole then
			place = choose(run.players[seat], seat, moves, question)
		elseif place == 0 then
			at.chooser, at.moves, at.is_secret = seat, moves, is_secret
			place = wait_for_engine(at, question)
		elseif place == -1 then
			run.add_afterstates(seat, question, moves)
			place = dealer.choose()
		end
		go_on()
		if run.keeps_turns then
			note_heard(seat, moves[place], is_secret)
		end
		local witness = run.witness
		if witness then
			(witness :: any).answered(seat, question, moves[place], if is_secret then bit32.lshift(1, seat - 1) else run.everyone)
		end
		return moves[place]
	end
end

api.ask = asker("ask", nil)
api.ask_secretly = asker("ask_secretly", true)

local function ask_all_in_try(question: string, moves_by_seat: { [number]: any }): { [number]: any }
	local answers: { [number]: any } = {}
	for seat = 1, run.seat_count :: number do
		if moves_by_seat[seat] then
			answers[seat] = run.answer_in_try(seat, question, moves_by_seat[seat], nil, true)
		end
	end
	return answers
end

function api.ask_all(question: string, moves_by_seat: { [number]: any }): { [number]: any }
	local at, seats: number = run.at, run.seat_count
	if run.answer_in_try then
		return ask_all_in_try(question, moves_by_seat)
	elseif not may_ask(at, question) then
		refuse_question("ask_all", question)
	elseif type(moves_by_seat) ~= "table" then
		error(`ask_all needs a list of moves for each seat, such as \{ \{ 1, 2 }, \{ 1, 3 } }, and not {sentence(moves_by_seat)}`, 0)
	end
	local answers: { [number]: any }, any_asked = table.create(seats), false
	for seat, moves in moves_by_seat do
		if type(seat) ~= "number" or seat % 1 ~= 0 or seat < 1 or seat > seats then
			checks.whole("each key in the moves of ask_all is a seat, and", seat, 1, seats)
		elseif moves then
			local place, fault = offer(seat, moves, question, true)
			if not place then
				refuse_offer(seat, question, moves, fault)
			end
			answers[seat], any_asked = place, true
		end
	end
	if not any_asked then
		return answers
	elseif run.is_whole then
		for seat = 1, seats do
			if answers[seat] == 0 then
				answers[seat] = choose(run.players[seat], seat, moves_by_seat[seat], question)
			end
		end
	else
		at.offers = {}
		for seat in answers do
			at.offers[seat] = moves_by_seat[seat]
		end
		for seat, place in wait_for_engine(at, question) :: { number } do
			answers[seat] = place
		end
	end
	go_on()
	for seat = 1, seats do
		if answers[seat] then
			answers[seat] = moves_by_seat[seat][answers[seat]]
			if run.keeps_turns then
				note_heard(seat, answers[seat], nil)
			end
			local witness = run.witness
			if witness then
				(witness :: any).answered(seat, question, answers[seat], run.everyone)
			end
		end
	end
	return answers
end

return GAME_OVER
