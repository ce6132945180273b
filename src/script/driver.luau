--!strict
-- The engine's side of a script: what a script may call, and how its games are stepped and played.

type Position = { state: any, seat: number, moves: { any }?, winners: number? }
type Draw = (options: number, stream: number) -> number
type Player = { choose: any, parameters: any }

local MAX_STEPS_IN_A_TURN = 100_000
local MAX_DICE = 1000
-- Scripts are not given these, so they are taken before they go.
local setmetatable, whereabouts = setmetatable, debug.info

-- The engine keeps the piles of cards.
local dealer: { [string]: (...any) -> ...any } = ...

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

-- The engine reads these. `progress` rises with each call of the script.
local engine = { positions = {} :: { Position }, counts = {} :: { number }, gains = {} :: { number }, progress = { 0 } }
local positions, counts, gains, progress = engine.positions, engine.counts, engine.gains, engine.progress
local counted = false

-- Errors have level 0: the engine finds the script's line in the traceback.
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

-- A list is told as its entries.
local function in_words(value: any): any
	if type(value) ~= "table" then
		return value
	end
	local words = {}
	for place, entry in ipairs(value) do
		words[place] = if type(entry) == "table" then "…" else tostring(entry)
	end
	return table.concat(words, ", ")
end

function api.tell(pattern: string, ...: any): ()
	if told and doing == "rules" then
		local values = table.pack(...)
		for place = 1, values.n do
			values[place] = in_words(values[place])
		end
		table.insert(told, if values.n > 0 then string.format(pattern :: any, table.unpack(values, 1, values.n)) else tostring(in_words(pattern)))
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
	table.insert(gains, index * 8 + seat - 1)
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

local function copy(value: any, depth: number): any
	if depth > 64 then
		error("the state holds itself, or is nested more than 64 deep", 0)
	end
	local twin = table.clone(value)
	for key, inner in value do
		if type(inner) == "table" and not table.isfrozen(inner) then
			twin[key] = copy(inner, depth + 1)
		end
	end
	return twin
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

local function list_moves(): ()
	doing = "moves"
	local moves: any = if game.moves ~= nil and not at.winners then (game.moves :: any)(at.state, at.seat) else nil
	if moves ~= nil and (type(moves) ~= "table" or moves[1] == nil) then
		error(`seat {at.seat} has no legal move: moves must return a list, such as \{ "pass" }, or nil where nobody chooses; or has play missed an end_turn or a win?`, 0)
	end
	at.moves = if moves == nil or table.isfrozen(moves :: any) then moves else table.freeze(table.clone(moves :: { any }))
end

local function step(move: any): ()
	progress[1] += 1
	doing, turn_ended = "rules", false
	if at.state ~= nil then
		game.play(at.state, at.seat, move)
	else
		local state = game.setup()
		if type(state) ~= "table" or turn_ended then
			error("setup must return the state, as a table, and may not end a turn or the game", 0)
		end
		at.state = state
	end
	list_moves()
end

local view = setmetatable({ seat = 1, state = nil :: any }, {
	__index = function(_: any, key: any): any
		if key ~= "piles" then
			error(`the view has no {key}, only seat, state and piles`, 0)
		end
		return piles_seen_by(at.seat)
	end,
})

local function choose(player: Player): number
	local moves = at.moves :: { any }
	doing, view.seat, view.state = "strategy", at.seat, at.state
	local chosen = player.choose(view, moves, player.parameters)
	local place = chosen ~= nil and table.find(moves, chosen)
	if not place then
		local file, line = whereabouts(player.choose :: () -> (), "sl")
		error(`{file}:{line}: this strategy chose {chosen}, but the legal moves are {table.concat(moves, ", ")}`, 0)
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

function entry.attach(script: any, seats: number, event_list: any, item_list: any, bans: any): ()
	game, seat_count, events, items, banned = script, seats, event_list, item_list, bans
	for _, index in events do
		counts[index] = 0
	end
end

-- Steps from one stored position to another, which may be the same. 0 is the start.
function entry.step(from: number, to: number, move: number, draw: Draw, listening: boolean): ...any
	at = if from == 0 then { state = nil, seat = 1 } :: Position elseif from == to then positions[from] else copy(positions[from], 0)
	positions[to], draw_below, draw_for_dealer, told = at, draw, draw, if listening then {} else nil
	local moves: any = at.moves
	step(moves and moves[move])
	local sentences = told
	told = nil
	return sentences, status()
end

function entry.choose(position: number, player: Player, draw: Draw): number
	at, draw_below = positions[position], draw
	progress[1] += 1
	return choose(player)
end

-- Plays a whole game. A player who is `false` picks at random.
function entry.play(players: { any }, max_turns: number, draw: Draw): ...any
	at, draw_below, draw_for_dealer, told = { state = nil, seat = 1 } :: Position, draw, nil, nil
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
			error("a turn never ends: play must call end_turn or win", 0)
		end
	end
	return turns, status()
end

-- Copies a position whose cards have been dealt anew, and lists its moves again.
function entry.redealt(from: number, to: number): ...any
	at = copy(positions[from], 0)
	positions[to] = at
	list_moves()
	return nil, status()
end

function entry.view(position: number, seat: number): (any, any)
	at = positions[position]
	local piles = piles_seen_by(seat)
	return at.state, if next(piles) then piles else nil
end

function entry.scores(position: number): any
	at, doing = positions[position], "scores"
	return if game.scores then (game.scores :: any)(at.state) else nil
end

-- A strategy from a file of its own.
function entry.consult(load: any, shown: any, moves: { any }, parameters: any, draw: Draw): (number?, any)
	progress[1] += 1
	doing = "loading"
	local strategy = load()
	doing, draw_below = "strategy", draw
	local chosen = (if type(strategy) == "table" then strategy.choose else strategy)(shown, table.clone(moves), parameters)
	return if chosen ~= nil then table.find(moves, chosen) else nil, chosen
end

return api, entry, engine
