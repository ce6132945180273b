--!strict
-- The engine's way into a script: how its games are stepped, or played whole.

local RULES = 0
local MAX_STEPS_IN_A_TURN = 100_000
-- Scripts are not given these, so they are taken before they go.
local pcall, xpcall, whereabouts, create, resume = pcall, xpcall, debug.info, coroutine.create, coroutine.resume

-- The other files of this folder, each still to be run; the calls for scripts so far; and the engine's own.
local files: { [string]: (...any) -> ...any }, api: { [string]: any }, dealer: any, host: any, quick: any = ...

local tables: any = files.tables()
local sentence: (...any) -> string = files.sentences()
local run: any, checks: any = files.context(sentence)
local guards: any = files.guards(run, tables, host, quick)
local seats: any = files.seats(run, checks, api, dealer, sentence)
local piles_seen_by: (number) -> any = files.piles(run, checks, api, dealer, sentence)
local strategies: any = files.strategies(run, checks, dealer, sentence, seats, piles_seen_by, guards)
local GAME_OVER: any = files.asking(run, checks, api, dealer, sentence, strategies)
files.calls(run, checks, api, dealer, sentence)
local decks: any = files.decks(run, checks, api, dealer, sentence)
files.endings(run, checks, api, dealer, sentence, seats)
dealer.watch(run)

local SLICE: number, look: () -> () = run.SLICE, host.look
local offer: (number, any) -> (number?, any) = dealer.offer
local choose: (any, number, { any }, string?, { any }?) -> number, blame: (any, string) -> () = strategies.choose, checks.blame
local constants: { [any]: number }, engine: any = tables.constants, run.engine
local positions: { any } = engine.positions
-- The turn in progress at each position.
local threads: { thread? } = {}
local game: { [string]: any } = {}
local afterstates: any = nil

-- Whether the failure that is on its way out has been noted.
local is_noted = false

-- Runs while the failing call is still on the stack. It makes nothing new, as memory may have run out.
local function note_failure(problem: any): any
	if is_noted or problem == GAME_OVER then
		return problem
	end
	is_noted, engine.doing = true, if run.doing == run.SCORES then "scores" elseif (run.doing :: any) > RULES then "strategy" else ""
	engine.file = run.file or 0
	-- What fails after a move, with none of the script running, is put down to `play` or `turn`.
	local mover = game.turn or if run.doing < RULES and run.doing ~= run.LOADING then game.play else nil
	engine.line = checks.script_line() or if mover and not run.file then whereabouts(mover :: () -> (), "l") else 0
	return problem
end

local function pass_on(is_done: boolean, ...: any): ...any
	if not is_done then
		error((...), 0)
	end
	return ...
end

local function frozen(list: { any }): { any }
	return if table.isfrozen(list) then list else table.freeze(table.clone(list))
end

-- A list that neither `play` nor a strategy can change, even if the state has it.
local function sealed(moves: { any }, any_has_parts: boolean): { any }
	if constants[moves] or not any_has_parts then
		return frozen(moves)
	end
	local copy = table.clone(moves)
	for place, move in ipairs(copy) do
		copy[place] = if type(move) == "table" then frozen(move :: { any }) else move
	end
	return table.freeze(copy)
end

local function refuse_moves(seat: number, moves: any, place: number): ()
	if type(moves) ~= "table" or next(moves :: { any }) == nil then
		blame(game.moves, `seat {seat} has no legal move: moves must return a list, such as \{ "pass" }, or nil where nobody chooses; or has play missed an end_turn or a win?`)
	end
	checks.refuse_move(moves, place, game.moves)
end

local function list_moves(at: any): ()
	local seat = at.seat
	run.doing = -seat
	local moves = if game.moves and not at.winners then (game.moves :: any)(at.state, seat) else nil
	if moves == nil then
		look()
	else
		local place, any_has_parts = offer(seat, moves)
		if not place then
			refuse_moves(seat, moves, any_has_parts)
		end
		moves = sealed(moves, any_has_parts)
	end
	at.chooser, at.moves = seat, moves
end

local function begin_rules(): ()
	run.doing, run.steps, run.turn_ended = RULES, SLICE, false
end

local function set_up(at: any): ()
	begin_rules()
	if run.spec.decks then
		decks.deal()
	end
	seats.take()
	local state = game.setup()
	if type(state) ~= "table" or run.turn_ended then
		blame(game.setup, "setup must return the state, as a table, and may not end a turn or the game")
	end
	at.state = state
	local example = run.example
	if example then
		at.seat = example.seat or at.seat
		if example.setup then
			(example.setup :: any)(state)
		end
	end
end

local function play_witnessed(at: any, move: any): ()
	local seat = at.seat
	if move ~= nil then
		run.witness.answered(seat, nil, move, bit32.lshift(1, seat - 1))
	end
	game.play(at.state, seat, move)
	if run.turn_ended then
		run.witness.turn_ended(seat)
	end
end

local function play_move(at: any, move: any): ()
	begin_rules()
	if run.witness then
		play_witnessed(at, move)
	else
		game.play(at.state, at.seat, move)
	end
end

local function begin_turn(at: any): number
	if at.out and bit32.btest(at.out, bit32.lshift(1, at.seat - 1)) then
		at.seat = seats.after(at.seat)
	end
	run.asks_in_turn = 0
	if run.keeps_turns then
		afterstates.keep_turn(at)
	end
	return at.seat
end

-- Unlike a call of `play`, a `turn` ends however it returns.
local function finish_turn(at: any, seat: number): ()
	if not at.winners then
		at.seat, at.next_seat = at.next_seat or if at.out then seats.after(seat) elseif seat < run.seat_count then seat + 1 else 1, false
	end
	if run.witness then
		run.witness.turn_ended(seat)
	end
	look()
end

-- False if a turn was left, as it asked after the game had ended.
local function until_game_over(work: (...any) -> (), ...: any): boolean
	local is_done, problem = (xpcall :: any)(work, note_failure, ...)
	if not is_done and problem ~= GAME_OVER then
		error(problem, 0)
	end
	return is_done
end

-- The body of a coroutine.
local function take_turn(at: any): ()
	local seat = begin_turn(at)
	until_game_over(game.turn, at.state, seat)
	run.turn_ended = true
	finish_turn(at, seat)
end

local function take_turns(at: any, max_turns: number): ()
	local turn = game.turn
	while not at.winners and run.turns < max_turns do
		begin_rules()
		local seat = begin_turn(at)
		turn(at.state, seat)
		finish_turn(at, seat)
		run.turns += 1
	end
end

-- Gives the turns. It is `list_moves` and `play_move` in turn, with no calls between. A list of moves
-- is used before the script can change it, so it needs no copy.
local function make_moves(at: any, max_turns: number): number
	local lister, play, players, state = game.moves, game.play, run.players, at.state
	local turns, steps, is_witnessed = 0, 1, run.witness
	while turns < max_turns and not at.winners do
		local seat, move = at.seat, nil
		run.doing = -seat
		local moves = lister and (lister :: any)(state, seat)
		if moves == nil then
			look()
		else
			local place, any_has_parts = offer(seat, moves)
			if place == 0 then
				moves = if any_has_parts then sealed(moves, true) else moves
				place = choose(players[seat], seat, moves, nil)
			elseif place == -1 then
				afterstates.add(seat, nil, moves)
				place = dealer.choose()
			elseif not place then
				refuse_moves(seat, moves, any_has_parts)
			end
			move = moves[place]
			move = if any_has_parts and type(move) == "table" then frozen(move :: { any }) else move
		end
		begin_rules()
		if is_witnessed then
			play_witnessed(at, move)
		else
			play(state, seat, move)
		end
		if run.turn_ended then
			turns, steps = turns + 1, 0
			run.turns = turns
		elseif steps < MAX_STEPS_IN_A_TURN then
			steps += 1
		else
			blame(play, "a turn never ends: play must call end_turn or win")
		end
	end
	list_moves(at)
	return turns
end

-- The winners, the seats that are to choose, and if that is one seat, how many moves it has.
local function status(at: any): (number?, number, number?)
	local choosers = if at.moves then bit32.lshift(1, at.chooser - 1) else 0
	if at.offers then
		for seat in at.offers do
			choosers += bit32.lshift(1, seat - 1)
		end
	end
	return at.winners or nil, choosers, at.moves and #at.moves
end

local function new_position(): any
	return { state = nil, seat = 1, next_seat = false, out = false, winners = false }
end

-- The list may be the state's own, so it is to be read at once.
local function scores_at(at: any): { number }?
	run.at, run.doing, run.steps, run.moves = at, run.SCORES, SLICE, false
	if run.hides_writes then
		guards.protect()
	end
	local scores: any = game.scores(at.state)
	guards.thaw()
	for seat = 1, if scores == nil then 0 else run.seat_count do
		if type(scores) ~= "table" or not checks.is_number((scores :: { any })[seat]) then
			blame(game.scores, `scores must return a list with a number for each seat, but gave {sentence(scores)}`)
		end
	end
	return scores
end

afterstates = files.afterstates(run, api, dealer, tables, guards, strategies, { finish_turn = finish_turn, scores_at = scores_at })
run.add_afterstates = afterstates.add

-- Whether `scores` has failed in the game that is played whole. That does not stop a training.
local are_scores_faulty = false

local function pass_on_scores(): ()
	local steps, is_done, scores = run.steps, pcall(scores_at, run.at)
	guards.thaw()
	run.doing, run.steps, run.called_back_by, are_scores_faulty = RULES, steps, false, not is_done
	if is_done then
		dealer.note_scores(scores)
	end
end

local function ignore(): () end

-- A witness that keeps only what a learner needs.
local function for_learners(remembers: boolean, wants_scores: boolean): any
	local function with_scores(): ()
		dealer.remember_turn()
		if not are_scores_faulty then
			pass_on_scores()
		end
	end
	return {
		answered = if remembers then dealer.remember_answer else ignore,
		turn_ended = if wants_scores then with_scores else dealer.remember_turn,
		joined = ignore,
	}
end

local FOR_MEMORIES = for_learners(true, false)
local FOR_TRAINING = { [true] = for_learners(true, true), [false] = for_learners(false, true) }

local entry: { [string]: any } = files.checking(run, checks, guards, sentence)

function entry.load(chunk: any): any
	run.doing = run.LOADING
	return guards.load(chunk)
end

-- The rest are the data that the script is given. Gives what `guards.seal` does, and the constants.
function entry.attach(script: any, seat_count: number, spec: any, ...: any): (any, any)
	game, run.game, run.spec, run.seat_count, run.everyone = script, script, spec, seat_count, 2 ^ seat_count - 1
	run.has_turn = script.turn ~= nil
	return guards.seal(script, ...), constants
end

-- Steps from one stored position to another. 0 is the start, and within a turn the two are the same.
-- The `answer` is the place of a move, or after `ask_all`, that of each seat's. Gives the sentences,
-- whether a turn ended, and the status.
function entry.step(from: number, to: number, answer: any, listening: boolean, keeps_history: boolean): ...any
	local at: any = if from == 0 then new_position() else positions[from]
	if from ~= 0 and from ~= to then
		at = table.clone(at)
		at.state = tables.copy(at.state)
	end
	positions[to], run.at, run.is_whole, run.witness = at, at, false, keeps_history and dealer
	run.told, run.asks_in_turn = listening and {}, 0
	if from == 0 then
		set_up(at)
	elseif not run.has_turn then
		play_move(at, at.moves and at.moves[answer])
	elseif at.question then
		begin_rules()
		pass_on(resume(threads[to] :: thread, answer))
	else
		begin_rules()
		threads[to] = create(take_turn)
		pass_on(resume(threads[to] :: thread, at))
	end
	if not run.has_turn then
		list_moves(at)
	end
	local sentences = run.told
	run.told = false
	return sentences or nil, run.turn_ended, status(at)
end

-- Gives the place of the strategy's move. With `places`, it is offered only the moves at those.
function entry.choose(position: number, seat: number, player: any, places: { number }?): number
	local at = positions[position]
	local moves: { any }, offered: { any }? = at.moves or at.offers[seat], nil
	if places then
		local some: { any } = {}
		for _, place in places do
			table.insert(some, moves[place])
		end
		offered = table.freeze(some)
	end
	run.at = at
	return choose(player, seat, moves, at.question, offered)
end

entry.fault_of_deck = decks.fault

function entry.note_endings(): ()
	run.notes_endings = true
end

function entry.keep_turns(keeps: boolean): ()
	run.keeps_turns = keeps
end

-- Adds the afterstates of a position to the dealer's features. Its turn must be the last that was kept.
function entry.look_ahead(position: number): ()
	local at = positions[position]
	run.at, run.keeps_turns = at, false
	afterstates.add(at.chooser, at.question, at.moves)
end

function entry.seat(players: { any }): ()
	run.players = players
end

-- Plays a whole game, and gives its turns and the status.
function entry.play(to: number, max_turns: number, keeps_history: boolean, remembers: boolean, wants_scores: boolean, looks_ahead: boolean): ...any
	local at = new_position()
	run.keeps_turns, run.turns = looks_ahead, 0
	positions[to], run.at, run.is_whole, run.told, are_scores_faulty = at, at, true, false, false
	run.witness = if keeps_history then dealer elseif wants_scores and game.scores then FOR_TRAINING[remembers] else remembers and FOR_MEMORIES
	set_up(at)
	if not run.has_turn then
		return make_moves(at, max_turns), status(at)
	end
	if not until_game_over(take_turns, at, max_turns) then
		finish_turn(at, at.seat)
		run.turns += 1
	end
	run.keeps_turns = false
	return run.turns, at.winners or nil, 0
end

-- One part of what a seat is shown, or nil if the game has no such part. With no `position`, it is for the choice in progress.
function entry.view(position: number?, seat: number, part: string): any
	local at = if position then positions[position] else run.at
	run.at = at
	if part == "piles" then
		local piles = piles_seen_by(seat)
		return if next(piles) then piles else nil
	elseif part == "question" then
		local is_asked = if at.offers then (at.offers :: { any })[seat] ~= nil else at.chooser == seat
		return if not position then strategies.question() elseif is_asked then at.question else nil
	elseif part == "out" and not run.spec.can_eliminate then
		return nil
	end
	return if part == "state" then at.state else strategies.parts[part](seat)
end

function entry.scores(position: number): { number }?
	return if game.scores then scores_at(positions[position]) else nil
end

-- The player for a strategy file in a scripted game.
function entry.file(chunk: any, number: number, parameters: any): any
	return strategies.outsider(function(_: number, moves: { any }): number
		return strategies.consult(chunk, number, guards.view, moves, parameters)
	end)
end

entry.bot = strategies.outsider

-- Asks a strategy file in a game that is written in Rust. What it is `shown` is frozen for good.
function entry.consult(chunk: any, shown: any, moves: { any }, parameters: any): number
	run.doing, run.frozen, run.at.state = 1, {}, shown
	return strategies.consult(chunk, 0, shown, moves, parameters)
end

-- What a failed call had frozen is thawed, so that its game can go on.
local function leave(is_done: boolean, ...: any): ...any
	if is_done then
		return ...
	end
	is_noted, run.called_back_by = false, false
	guards.thaw()
	guards.leave_file()
	error((...), 0)
end

local watched = {}
for name, call in entry :: { [string]: any } do
	watched[name] = function(...: any): ...any
		return leave(xpcall(call, note_failure, ...))
	end
end

return guards.library, watched, engine
