--!strict
-- The engine's side of a script: what a script may call, and how its games are stepped and played.

type Position = { state: any, seat: number, moves: { any }?, winners: number? }
type Draw = (options: number, stream: number) -> number
type Player = { choose: any, parameters: any }

local MAX_STEPS_IN_A_TURN = 100_000
local MAX_DICE = 1000
-- Moves between two looks at whether to stop.
local MOVES_BETWEEN_LOOKS = 8
-- Scripts are not given these, so they are taken before they go.
local setmetatable, xpcall, whereabouts, kilobytes_used = setmetatable, xpcall, debug.info, gcinfo

-- The engine keeps the piles of cards, in the dealer. The next three are the other files of this folder.
local dealer: { [string]: (...any) -> ...any }, tables: any, guards: any, sentence: (...any) -> string, host: any = ...
local begin: (state: any, may_only_read: boolean) -> (), copy: (state: any, freezes: boolean) -> any = guards.begin, tables.copy
local look: () -> (), max_kilobytes: number = host.look, host.max_kilobytes
local constants: { [any]: number } = tables.constants

local game: { [string]: any } = {}
local seat_count = 0
local events: { [string]: number }, items: { [string]: number }, banned: { { [number]: boolean } } = {}, {}, {}

local at: Position = { state = nil, seat = 1 }
local draw_below: Draw? = nil
-- In a game that is played whole, the dealer has the dice.
local draw_for_dealer: Draw? = nil
-- What is running: "rules", "moves", "scores", or a "strategy".
local doing = "loading"
local turn_ended = false
local told: { string }? = nil

-- The engine reads these. `line` and `doing` are those of the last failure.
local engine = { positions = {} :: { Position }, counts = {} :: { number }, gains = {} :: { number }, line = 0, doing = "" }
local positions, counts, gains = engine.positions, engine.counts, engine.gains
local counted = false

-- For what is wrong with the result of one of the script's functions.
local function blame(culprit: any, fault: string): ()
	local file, line = whereabouts(culprit :: () -> (), "sl")
	error(`{file}:{line}: {fault}`, 0)
end

local function is_number(value: any): boolean
	return type(value) == "number" and value == value
end

-- Errors have level 0: `note_failure` finds the script's line.
local function only_in_rules(name: string): ()
	if doing ~= "rules" then
		error(`{name} changes the game, so only setup and play may call it`, 0)
	end
end

local function check_whole(what: string, value: any, least: number, most: number): ()
	if type(value) ~= "number" or value % 1 ~= 0 or value < least or value > most then
		error(`{what} must be a whole number from {least} to {most}, not {value}`, 0)
	end
end

local function below(options: number): number
	if (doing ~= "rules" and doing ~= "strategy") or not draw_below then
		error("only setup, play and strategies may use chance", 0)
	end
	return (draw_below :: Draw)(options, if doing == "rules" then 0 else at.seat)
end

local api = {}

function api.roll(sides: number, dice: number?): number
	if type(sides) ~= "number" or sides % 1 ~= 0 or sides < 1 or sides > 1e6 then
		check_whole("the sides of a die", sides, 1, 1e6)
	end
	if dice == nil then
		return below(sides) + 1
	end
	check_whole("the number of dice", dice, 0, MAX_DICE)
	local total = 0
	for _ = 1, dice do
		total += below(sides) + 1
	end
	return total
end

function api.weighted(weights: { number }): number
	local total = 0
	for _, weight in ipairs(weights) do
		check_whole("a weight", weight, 0, 1e6)
		total += weight
	end
	check_whole("the sum of the weights", total, 1, 1e6)
	local drawn, place = below(total), 1
	while drawn >= weights[place] do
		drawn -= weights[place]
		place += 1
	end
	return place
end

function api.pick(options: { any }): any
	check_whole("the length of the list to pick from", #options, 1, 1e6)
	return options[below(#options) + 1]
end

function api.pass_to(seat: number): ()
	only_in_rules("pass_to")
	check_whole("a seat", seat, 1, seat_count)
	at.seat = seat
end

function api.end_turn(next_seat: number?): ()
	if doing ~= "rules" or (turn_ended and not at.winners) then
		error("only play may call end_turn, and only once for each move", 0)
	elseif next_seat ~= nil then
		check_whole("a seat", next_seat, 1, seat_count)
	end
	at.seat, turn_ended = next_seat or at.seat % seat_count + 1, true
end

local function finish(winners: number): ()
	if doing ~= "rules" or at.winners then
		error("only play may end the game, and only once; for a shared win, write win(1, 2)", 0)
	end
	at.winners, turn_ended = winners, true
end

function api.win(...: number): ()
	local winners = 0
	for index = 1, math.max(1, select("#", ...)) do
		local seat = select(index, ...)
		check_whole("the winning seat", seat, 1, seat_count)
		winners = bit32.bor(winners, 2 ^ (seat - 1))
	end
	finish(winners)
end

function api.win_highest(scores: { number }): ()
	check_whole("the number of scores", #scores, seat_count, seat_count)
	for seat = 1, seat_count do
		if not is_number(scores[seat]) then
			error(`the score of seat {seat} is {sentence(scores[seat])}, and not a number{if scores[seat] ~= scores[seat] then "; 0 / 0 gives nan" else ""}`, 0)
		end
	end
	local best, winners = math.max(table.unpack(scores)), 0
	for seat, score in ipairs(scores) do
		winners += if score == best then 2 ^ (seat - 1) else 0
	end
	finish(winners)
end

function api.draw(): ()
	finish(2 ^ seat_count - 1)
end

function api.lose(): ()
	if seat_count > 1 then
		error("lose is for a solo game; say who wins with win(seat)", 0)
	end
	finish(0)
end

function api.count(event: string, times: number?): ()
	local index = events[event]
	if not index or doing ~= "rules" then
		only_in_rules("count")
		error(`there is no event "{event}"; declare it in events`, 0)
	elseif times ~= nil and (type(times) ~= "number" or times % 1 ~= 0 or times < 0 or times > 1e6) then
		check_whole("a count", times, 0, 1e6)
	end
	counts[index] += times or 1
	counted = true
end

function api.tell(pattern: string, ...: any): ()
	if told and doing == "rules" then
		table.insert(told, sentence(pattern, ...))
	end
end

function api.print(...: any): ()
	if told then
		api.tell(string.rep("%* ", select("#", ...)), ...)
	end
end

local function item_of(seat: number, item: string): number
	if not items[item] or not banned[seat] then
		error(`there is no item "{item}" for seat {seat}; declare it in items, or give the card file a cost column, and call both may_buy and gain`, 0)
	end
	return items[item]
end

function api.may_buy(seat: number, item: string): boolean
	local index = item_of(seat, item)
	return not banned[seat][index]
end

function api.gain(seat: number, item: string): ()
	only_in_rules("gain")
	local index = item_of(seat, item)
	if banned[seat][index] then
		error(`seat {seat} gains "{item}", from which it is banned; ask may_buy(seat, item) first`, 0)
	end
	table.insert(gains, index * 16 + seat - 1)
	counted = true
end

local pile_numbers: { [string]: number } = {}

local function no_pile(name: string): number
	error(`there is no pile "{name}"; make it in setup with new_pile`, 0)
end

local function pile(name: string): number
	return pile_numbers[name] or no_pile(name)
end

function api.new_pile(name: string, seen_by: any): ()
	if doing ~= "rules" or at.state ~= nil or type(name) ~= "string" then
		error("only setup may call new_pile, with a text as the pile's name", 0)
	end
	pile_numbers[name] = pile_numbers[name] or dealer.number(name)
	if seen_by == "all" or seen_by == "nobody" then
		dealer.new_pile(pile(name), seen_by == "all")
	else
		check_whole('who sees a pile, if not "all" or "nobody",', seen_by, 1, seat_count)
		dealer.new_pile(pile(name), false, seen_by)
	end
end

function api.add(name: string, card: any, copies: number?): ()
	only_in_rules("add")
	check_whole("the number of copies", copies or 1, 0, MAX_DICE)
	dealer.add(pile(name), card, copies or 1)
end

function api.deal(from: string, to: string, cards: number?, spare: string?): any
	only_in_rules("deal")
	if cards ~= nil then
		check_whole("the number of cards to deal", cards, 0, MAX_DICE)
	end
	return dealer.deal(pile(from), pile(to), cards or 1, if spare ~= nil then pile(spare) else nil, draw_for_dealer)
end

function api.move_card(card: any, from: string, to: string): ()
	only_in_rules("move_card")
	dealer.move_card(card, pile(from), pile(to))
end

function api.move_all(from: string, to: string): ()
	only_in_rules("move_all")
	dealer.move_all(pile(from), pile(to))
end

function api.size(name: string): number
	return dealer.size(pile(name))
end

-- The seat whose sight limits the running code, if any does.
local function looking(): number?
	return if doing == "strategy" or doing == "moves" then at.seat else nil
end

function api.cards_in(name: string): { any }
	return { dealer.cards_in(pile(name), looking()) }
end

function api.kinds_in(name: string): { any }
	return { dealer.kinds_in(pile(name), looking()) }
end

function api.for_sale(name: string, seat: number, money: number): { any }
	check_whole("a seat", seat, 1, seat_count)
	if type(money) ~= "number" then
		error(`for_sale needs the money that the seat can spend, not {money}`, 0)
	end
	return { dealer.for_sale(pile(name), seat, money, looking()) }
end

local function piles_seen_by(seat: number): { [string]: any }
	local seen: { [string]: any } = {}
	for _, name in { dealer.names() } do
		seen[name] = { size = dealer.size(pile_numbers[name]) }
	end
	for _, name in { dealer.names(seat) } do
		seen[name].cards = { dealer.cards_in(pile_numbers[name]) }
	end
	return seen
end

local function check_moves(moves: any): ()
	if type(moves) ~= "table" or next(moves :: { any }) == nil then
		blame(game.moves, `seat {at.seat} has no legal move: moves must return a list, such as \{ "pass" }, or nil where nobody chooses; or has play missed an end_turn or a win?`)
	end
	local listed = 0
	for key in moves :: { [any]: any } do
		if type(key) == "number" then
			listed += 1
		end
	end
	for place = 1, math.max(listed, 1) do
		local move = moves[place]
		if type(move) ~= "string" and not is_number(move) then
			local found = if type(move) == "table" then "a table" else sentence(move)
			blame(game.moves, `entry {place} in the list of moves is {found}, but a move is a text or a number; add a move that is not always legal with table.insert`)
		end
	end
end

-- The constants that have been found to be lists of moves.
local known_lists: { [any]: boolean } = {}

local function list_moves(): ()
	doing = "moves"
	local moves: any = if game.moves ~= nil and not at.winners then (game.moves :: any)(at.state, at.seat) else nil
	if moves ~= nil and not known_lists[moves] then
		check_moves(moves)
		if constants[moves] then
			known_lists[moves] = true
		elseif not table.isfrozen(moves :: { any }) then
			moves = table.freeze(table.clone(moves :: { any }))
		end
	end
	at.moves = moves
end

local moves_until_look = 0

local function step(move: any): ()
	begin(at.state, false)
	doing, turn_ended = "rules", false
	if at.state ~= nil then
		game.play(at.state, at.seat, move)
	else
		local state = game.setup()
		if type(state) ~= "table" or turn_ended then
			blame(game.setup, "setup must return the state, as a table, and may not end a turn or the game")
		end
		at.state = state
	end
	list_moves()
	moves_until_look -= 1
	if moves_until_look <= 0 or kilobytes_used() > max_kilobytes then
		moves_until_look = MOVES_BETWEEN_LOOKS
		look()
	end
end

local function copy_of(position: Position): Position
	local twin = table.clone(position)
	twin.state = copy(position.state, false)
	return twin
end

local VIEW = table.freeze({
	__index = function(_: any, key: any): any
		if key ~= "piles" then
			error(`the view has no {key}, only seat, state and piles`, 0)
		end
		return piles_seen_by(at.seat)
	end,
})

-- A strategy that is about to write to some table is left with a frozen state, and the game goes on in a copy.
function guards.freeze_state(): ()
	at.state = copy(at.state, true)
end

-- The last view of each seat.
local views: { any } = {}

local function choose(player: Player): number
	local moves, view = at.moves :: { any }, views[at.seat]
	if not view or view.state ~= at.state then
		view = table.freeze(setmetatable({ seat = at.seat, state = at.state }, VIEW))
		views[at.seat] = view
	end
	doing = "strategy"
	begin(at.state, true)
	local chosen = player.choose(view, moves, player.parameters)
	local place = chosen ~= nil and table.find(moves, chosen)
	if not place then
		blame(player.choose, `this strategy chose {sentence(chosen)}, but the legal moves are {table.concat(moves, ", ")}`)
	end
	return place :: number
end

-- The seat to move, whether a turn ended, whether anything was counted, the moves, and the winners.
local function status(): (number, boolean, boolean, number, number?)
	local any_counted = counted
	counted = false
	return at.seat, turn_ended, any_counted, if at.moves then #at.moves else 0, at.winners
end

local entry = {}

function entry.load(chunk: any): any
	doing = "loading"
	return guards.load(chunk)
end

-- The rest are the data that the script is given. Gives what `guards.seal` does, and the constants.
function entry.attach(script: any, seats: number, event_list: any, item_list: any, bans: any, ...: any): (any, any)
	game, seat_count, events, items, banned = script, seats, event_list, item_list, bans
	for _, index in events do
		counts[index] = 0
	end
	return guards.seal(script, ...), constants
end

-- Steps from one stored position to another, which may be the same. 0 is the start.
function entry.step(from: number, to: number, move: number, draw: Draw, listening: boolean): ...any
	at = if from == 0 then { state = nil, seat = 1 } :: Position elseif from == to then positions[from] else copy_of(positions[from])
	positions[to], draw_below, draw_for_dealer, told = at, draw, draw, if listening then {} else nil
	local moves: any = at.moves
	step(moves and moves[move])
	local sentences = told
	told = nil
	return sentences, status()
end

function entry.choose(position: number, player: Player, draw: Draw): number
	at, draw_below = positions[position], draw
	return choose(player)
end

-- Plays a whole game. A player who is `false` picks at random.
function entry.play(to: number, players: { any }, max_turns: number, draw: Draw): ...any
	at, draw_below, draw_for_dealer, told = { state = nil, seat = 1 } :: Position, draw, nil, nil
	positions[to] = at
	local turns, steps = 0, 0
	while not at.winners and turns < max_turns do
		local moves = at.moves
		if moves then
			local player = players[at.seat]
			step(moves[if player then choose(player) else draw(#moves, at.seat) + 1])
		else
			step(nil)
		end
		if turn_ended then
			turns, steps = turns + 1, 0
		elseif steps < MAX_STEPS_IN_A_TURN then
			steps += 1
		else
			blame(game.play, "a turn never ends: play must call end_turn or win")
		end
	end
	return turns, status()
end

function entry.view(position: number, seat: number): (any, any)
	at = positions[position]
	local piles = piles_seen_by(seat)
	return at.state, if next(piles) then piles else nil
end

function entry.scores(position: number): { number }?
	if not game.scores then
		return nil
	end
	at, doing = positions[position], "scores"
	local state = at.state
	begin(state, true)
	local scores: any = (game.scores :: any)(state)
	for seat = 1, if scores == nil then 0 else seat_count do
		if type(scores) ~= "table" or not is_number((scores :: { any })[seat]) then
			blame(game.scores, `scores must return a list with a number for each seat, but gave {sentence(scores)}`)
		end
	end
	return scores and table.move(scores, 1, seat_count, 1, {})
end

-- A strategy from a file of its own.
function entry.consult(chunk: any, shown: any, moves: { any }, parameters: any, draw: Draw): (number?, any)
	local strategy = entry.load(chunk)
	begin(shown, false)
	doing, draw_below = "strategy", draw
	local chosen = (if type(strategy) == "table" then strategy.choose else strategy)(shown, table.clone(moves), parameters)
	return if chosen ~= nil then table.find(moves, chosen) else nil, chosen
end

-- Runs while the failing call is still on the stack. It makes nothing new, as memory may have run out.
local function note_failure(problem: any): any
	engine.doing = doing
	-- What fails after a move, with none of the script running, is put down to `play`.
	engine.line = if doing == "moves" and game.play then whereabouts(game.play :: () -> (), "l") else 0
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

local watched = {}
for name, run in entry :: { [string]: any } do
	watched[name] = function(...: any): ...any
		return pass_on(xpcall(run, note_failure, ...))
	end
end

return api, watched, engine
