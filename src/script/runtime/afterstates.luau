--!strict
-- The position after each of a seat's moves, for a learner.
--
-- A `turn` in progress cannot be copied, so each move is tried by playing the turn again from its start, with
-- the answers that the seat has heard. Earlier rolls and secret answers are guessed on the seat's own dice, until
-- it observes what it does in the game. A try stops at the next choice or roll, or at a pile that it cannot see.

type Heard = { seat: number, move: any, is_secret: boolean? }
type Driver = { finish_turn: (at: any, seat: number) -> (), scores_at: (at: any) -> { number }? }

local RULES = 0
-- After this many guesses that do not fit, the seat does without afterstates.
local MAX_GUESSES = 40

local pcall, create, resume, yield = pcall, coroutine.create, coroutine.resume, coroutine.yield

local run: any, api: { [string]: any }, dealer: any, tables: any, guards: any, strategies: any, driver: Driver = ...
local SLICE: number = run.SLICE

local afterstates = {}

-- The position from which each try starts.
local start: any = false

-- The choice in the game, and how far the present try has come.
local choice: any = {}

local function copy_of(at: any): any
	local copy = table.clone(at)
	copy.state = tables.copy(at.state)
	return copy
end

function afterstates.keep_turn(at: any): ()
	start, run.heard = copy_of(at), {}
	dealer.mark_piles()
end

local function next_heard(): Heard?
	while true do
		choice.answers += 1
		local heard: Heard? = choice.heard[choice.answers]
		if heard == nil or not heard.is_secret or heard.seat == choice.seat then
			return heard
		end
	end
end

local function arrive(seat: number, question: string, moves: { any }): any
	local is_same = seat == choice.seat and question == choice.question
	if is_same and choice.place == 1 and dealer.has_guessed() then
		is_same = dealer.looks_alike(choice.at, choice.moves, moves)
	end
	if not is_same then
		yield()
	end
	choice.is_made = true
	dealer.pass_the_choice()
	return moves[choice.place]
end

-- Stands in for every kind of `ask` within a try. `ask_all` is `at_once`.
local function answer(seat: number, question: string, moves: { any }, is_secret: boolean?, at_once: boolean?): any
	if run.at.winners or (choice.is_made and (at_once or #moves > 1)) then
		yield(seat, question)
	elseif choice.is_made then
		return moves[1]
	elseif is_secret and seat ~= choice.seat then
		return moves[api.roll(#moves)]
	end
	local heard = next_heard()
	if heard == nil then
		return if at_once then yield() else arrive(seat, question, moves)
	end
	local place = if heard.seat == seat then strategies.place_of(heard.move, moves) else nil
	return if place then moves[place] else yield()
end

local function take_turn(at: any): ()
	local seat = at.seat
	run.game.turn(at.state, seat)
	driver.finish_turn(at, seat)
end

local function make_move(at: any): ()
	local move = choice.moves[choice.place]
	choice.is_made = true
	dealer.pass_the_choice()
	run.game.play(at.state, at.seat, if type(move) == "table" then table.freeze(table.clone(move :: { any })) else move)
end

-- False if the guess with this number does not lead to the choice.
local function try(place: number, guess: number): boolean
	local at = copy_of(start)
	choice.place, choice.answers, choice.is_made = place, 0, false
	run.at, run.doing, run.steps, run.turn_ended = at, RULES, SLICE, false
	dealer.begin_try(guess)
	local is_whole: boolean, asked: any, question: any = (resume :: any)(create(if run.has_turn then take_turn else make_move), at)
	run.called_back_by = false
	if choice.is_made then
		local has_scores: boolean, scores: any = false, nil
		if run.game.scores then
			has_scores, scores = (pcall :: any)(driver.scores_at, at)
			guards.thaw()
		end
		dealer.note_afterstate(not is_whole, has_scores and scores, is_whole and asked, question)
	end
	return choice.is_made
end

local function try_all(): ()
	local guess = 1
	while not try(1, guess) do
		if guess == MAX_GUESSES or not dealer.has_guessed() then
			return
		end
		guess += 1
	end
	for place = 2, #choice.moves do
		try(place, guess)
	end
end

-- Adds them to the choice that the dealer has read. The rules can read every seat's dealt team, so a game with those has none.
function afterstates.add(seat: number, question: string?, moves: { any }): ()
	if run.spec.team_names and not run.spec.fixed_teams then
		return
	end
	local at, doing, steps, turn_ended, witness, told, heard = run.at, run.doing, run.steps, run.turn_ended, run.witness, run.told, run.heard
	if not run.has_turn then
		start = at
		dealer.mark_piles()
	end
	choice.at, choice.seat, choice.question, choice.moves, choice.heard = at, seat, question, moves, heard
	run.witness, run.told, run.answer_in_try = false, false, answer
	dealer.begin_lookahead()
	local is_done: boolean, problem: any = (pcall :: any)(try_all)
	dealer.end_lookahead()
	run.at, run.doing, run.steps, run.turn_ended, run.witness, run.told, run.answer_in_try = at, doing, steps, turn_ended, witness, told, false
	if not is_done then
		error(problem, 0)
	end
end

return afterstates
