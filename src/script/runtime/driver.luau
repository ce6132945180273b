--!strict
-- The engine's way into a script: how its games are stepped, or played whole.

type Draw = (options: number, stream: number) -> number

local MAX_STEPS_IN_A_TURN = 100_000
-- Scripts are not given these, so they are taken before they go.
local xpcall, whereabouts, create, resume = xpcall, debug.info, coroutine.create, coroutine.resume

-- The other files of this folder, each still to be run, and the engine's functions.
local files: { [string]: (...any) -> ...any }, dealer: any, host: any, is_engine_1: boolean = ...

local api: { [string]: any } = {}
local tables: any = files.tables()
local guards: any = files.guards(tables, host, is_engine_1)
local sentence: (...any) -> string = files.sentences()
local run: any, checks: any = files.context(sentence)
local seats: any = files.seats(run, checks, api, dealer, sentence)
local piles_seen_by: (number) -> any = files.piles(run, checks, api, dealer, sentence)
local strategies: any = files.strategies(run, checks, dealer, sentence, seats, piles_seen_by, guards)
local asking: any = files.asking(run, checks, api, dealer, sentence, guards, tables.constants)
files.calls(run, checks, api, dealer, sentence)
files.endings(run, checks, api, dealer, sentence, seats)

local begin: (state: any, may_only_read: boolean) -> (), after_move: () -> () = guards.begin, guards.after_move
local choose: (any, number, { any }) -> number, blame: (any, string) -> () = strategies.choose, checks.blame
local constants: { [any]: number }, engine: any = tables.constants, run.engine
local positions: { any } = engine.positions
-- The turn in progress at each position.
local threads: { thread? } = {}
local game: { [string]: any } = {}

-- Whether the failure that is on its way out has been noted.
local is_noted = false

-- Runs while the failing call is still on the stack. It makes nothing new, as memory may have run out.
local function note_failure(problem: any): any
	if is_noted or problem == asking.GAME_OVER then
		return problem
	end
	is_noted, engine.doing = true, run.doing
	-- What fails after a move, with none of the script running, is put down to `play` or `turn`.
	local mover = game.turn or if run.doing == "moves" then game.play else nil
	engine.line = if mover then whereabouts(mover :: () -> (), "l") else 0
	for level = 1, math.huge do
		local file, line = whereabouts(level, "sl")
		if file == "script" then
			engine.line = line
		end
		if file == "script" or file == nil then
			break
		end
	end
	return problem
end

local function pass_on(is_done: boolean, ...: any): ...any
	if not is_done then
		error((...), 0)
	end
	return ...
end

-- The constants that have been found to be lists of moves.
local known_lists: { [any]: boolean } = {}

local function frozen(list: { any }): { any }
	return if table.isfrozen(list) then list else table.freeze(table.clone(list))
end

local function list_moves(at: any): ()
	run.doing, at.chooser = "moves", at.seat
	local moves: any = if game.moves ~= nil and not at.winners then (game.moves :: any)(at.state, at.seat) else nil
	if moves ~= nil and not known_lists[moves] then
		if type(moves) ~= "table" or next(moves :: { any }) == nil then
			blame(game.moves, `seat {at.seat} has no legal move: moves must return a list, such as \{ "pass" }, or nil where nobody chooses; or has play missed an end_turn or a win?`)
		end
		local any_has_parts = checks.moves(moves, game.moves)
		if constants[moves] then
			known_lists[moves] = true
		elseif any_has_parts then
			moves = table.clone(moves :: { any })
			for place, move in ipairs(moves :: { any }) do
				moves[place] = if type(move) == "table" then frozen(move :: { any }) else move
			end
			table.freeze(moves :: { any })
		else
			moves = frozen(moves)
		end
	end
	at.moves = moves
end

local function set_up(at: any): ()
	seats.take()
	local state = game.setup()
	if type(state) ~= "table" or run.turn_ended then
		blame(game.setup, "setup must return the state, as a table, and may not end a turn or the game")
	end
	at.state = state
end

-- The setup, or one call of `play`.
local function step(at: any, move: any): ()
	begin(at.state, false)
	run.doing, run.turn_ended = "rules", false
	local seat = at.seat
	if at.state == nil then
		set_up(at)
	elseif not run.keeps_history then
		game.play(at.state, seat, move)
	else
		if move ~= nil then
			dealer.answered(seat, nil, move, bit32.lshift(1, seat - 1))
		end
		game.play(at.state, seat, move)
		if run.turn_ended then
			dealer.turn_ended(seat)
		end
	end
	if not game.turn then
		list_moves(at)
	end
	after_move()
end

-- Unlike a call of `play`, this ends the turn however it returns.
local function take_turn(at: any): ()
	local seat = at.seat
	if at.out and bit32.btest(at.out, bit32.lshift(1, seat - 1)) then
		seat = seats.after(seat)
		at.seat = seat
	end
	local is_done, problem = xpcall(game.turn, note_failure, at.state, seat)
	if not is_done and problem ~= asking.GAME_OVER then
		error(problem, 0)
	elseif not at.winners then
		at.seat, at.next_seat = at.next_seat or seats.after(seat), nil
	end
	run.turn_ended = true
	if run.keeps_history then
		dealer.turn_ended(seat)
	end
end

-- Whether a turn ended, whether anything was counted, the winners, the seats that are to choose,
-- and if that is one seat, how many moves it has.
local function status(at: any): (boolean, boolean, number?, number, number?)
	local any_counted, choosers = run.counted, if at.moves then bit32.lshift(1, at.chooser - 1) else 0
	run.counted = false
	if at.offers then
		for seat in at.offers do
			choosers += bit32.lshift(1, seat - 1)
		end
	end
	return run.turn_ended, any_counted, at.winners, choosers, at.moves and #at.moves
end

local entry = {}

function entry.load(chunk: any): any
	run.doing = "loading"
	return guards.load(chunk)
end

-- The rest are the data that the script is given. Gives what `guards.seal` does, and the constants.
function entry.attach(script: any, seat_count: number, spec: any, ...: any): (any, any)
	game, run.game, run.spec, run.seat_count, run.everyone = script, script, spec, seat_count, 2 ^ seat_count - 1
	for _, index in spec.events :: { [string]: number } do
		engine.counts[index] = 0
	end
	return guards.seal(script, ...), constants
end

-- Steps from one stored position to another. 0 is the start, and within a turn the two are the same.
-- The `answer` is the place of a move, or after `ask_all`, that of each seat's.
function entry.step(from: number, to: number, answer: any, draw: Draw, listening: boolean, keeps_history: boolean): ...any
	local at: any = if from == 0 then { seat = 1 } else positions[from]
	if from ~= 0 and from ~= to then
		at = table.clone(at)
		at.state = tables.copy(at.state)
	end
	positions[to], run.at, run.draw_below, run.draw_for_dealer = at, at, draw, draw
	run.told, run.keeps_history, asking.consult = if listening then {} else nil, keeps_history, nil
	if game.turn and from ~= 0 then
		begin(at.state, false)
		run.doing, run.turn_ended = "rules", false
		if at.question then
			pass_on(resume(threads[to] :: thread, answer))
		else
			threads[to] = create(take_turn)
			pass_on(resume(threads[to] :: thread, at))
		end
		after_move()
	else
		step(at, at.moves and at.moves[answer])
	end
	local sentences = run.told
	run.told = nil
	return sentences, status(at)
end

function entry.choose(position: number, seat: number, player: any, draw: Draw): number
	local at = positions[position]
	run.at, run.draw_below = at, draw
	return choose(player, seat, at.moves or at.offers[seat])
end

-- Plays a whole game, and gives its turns. A player who is `false` picks at random.
function entry.play(to: number, players: { any }, max_turns: number, draw: Draw, keeps_history: boolean): ...any
	local at: any = { seat = 1 }
	positions[to], run.at, run.draw_below, run.draw_for_dealer, run.told = at, at, draw, nil, nil
	run.keeps_history = keeps_history
	local function consult(seat: number, moves: { any }): number
		local player = players[seat]
		return if player then choose(player, seat, moves) else draw(#moves, seat) + 1
	end
	asking.consult = consult
	local turns, steps = 0, 0
	while not at.winners and turns < max_turns do
		local moves = at.moves
		if moves then
			step(at, moves[consult(at.seat, moves)])
		elseif game.turn and at.state then
			begin(at.state, false)
			run.doing, run.turn_ended, asking.asks_in_turn = "rules", false, 0
			take_turn(at)
			after_move()
		else
			step(at, nil)
		end
		if run.turn_ended then
			turns, steps = turns + 1, 0
		elseif steps < MAX_STEPS_IN_A_TURN then
			steps += 1
		else
			blame(game.play, "a turn never ends: play must call end_turn or win")
		end
	end
	return turns, status(at)
end

-- The state, and then the piles, question, teams, factions and seats that are out, where there are any.
function entry.view(position: number, seat: number): ...any
	local at, parts = positions[position], strategies.parts
	run.at = at
	local piles = piles_seen_by(seat)
	local is_asked = if at.offers then (at.offers :: { any })[seat] ~= nil else at.chooser == seat
	local out = if run.spec.can_eliminate then parts.out() else nil
	return at.state, if next(piles) then piles else nil, if is_asked then at.question else nil, parts.teams(seat), at.factions, out
end

function entry.scores(position: number): { number }?
	if not game.scores then
		return nil
	end
	run.at, run.doing = positions[position], "scores"
	local state = run.at.state
	begin(state, true)
	local scores: any = (game.scores :: any)(state)
	guards.thaw()
	for seat = 1, if scores == nil then 0 else run.seat_count do
		if type(scores) ~= "table" or not checks.is_number((scores :: { any })[seat]) then
			blame(game.scores, `scores must return a list with a number for each seat, but gave {sentence(scores)}`)
		end
	end
	return if scores == nil then nil else table.move(scores :: { number }, 1, run.seat_count, 1, {})
end

-- A strategy from a file of its own.
function entry.consult(chunk: any, shown: any, moves: { any }, parameters: any, draw: Draw): (number?, any)
	local strategy = entry.load(chunk)
	begin(shown, false)
	run.doing, run.draw_below = "strategy", draw
	local chosen = (if type(strategy) == "table" then strategy.choose else strategy)(shown, table.clone(moves), parameters)
	return strategies.place_of(chosen, moves), chosen
end

-- What a failed call had frozen is thawed, so that its game can go on.
local function leave(...: any): ...any
	is_noted = false
	guards.thaw()
	return pass_on(...)
end

local watched = {}
for name, call in entry :: { [string]: any } do
	watched[name] = function(...: any): ...any
		return leave(xpcall(call, note_failure, ...))
	end
end

return api, guards.library, watched, engine
