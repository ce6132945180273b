--!strict
-- The deck that each seat brings. It lies in a pile that only that seat sees.

-- `cards` has the places of one deck's cards after another's, and `factions` the place of each deck's own or 0.
type Pool = { cards: { number }, factions: { number }, names: { string }? }

local run: any, checks: any, api: { [string]: any }, _dealer: any, sentence: (...any) -> string = ...

local decks = {}

local function list_of(cards: { number }, first: number): { string }
	local spec = run.spec.decks
	local list: { string } = {}
	for place = 1, spec.size do
		table.insert(list, spec.cards[cards[first + place]] :: string)
	end
	table.sort(list)
	return list
end

-- Gives nil for a legal list, and otherwise the script's reason.
local function fault_of(list: { string }, faction: string?): string?
	local legal: (({ string }, string?) -> (any, any))? = run.game.decks.legal
	if not legal then
		return nil
	end
	local doing = run.doing
	run.doing, run.steps = run.LOADING, run.SLICE
	local is_legal, why = legal(table.freeze(list), faction)
	run.doing, run.steps = doing, run.SLICE
	if type(is_legal) ~= "boolean" then
		checks.blame(legal, `legal must return true or false, but gave {sentence(is_legal)}`)
	end
	return if is_legal then nil elseif why == nil then "" else sentence(why)
end

-- A deck with no faction of its own is legal if it is so for any.
function decks.fault(cards: { number }, faction: number): string?
	local factions: { string } = run.spec.decks.factions
	if faction > 0 or #factions == 0 then
		return fault_of(list_of(cards, 0), factions[faction])
	end
	local fault: string? = nil
	for _, name in factions do
		fault = fault_of(list_of(cards, 0), name)
		if not fault then
			break
		end
	end
	return fault
end

-- Those that may play this deck of the pool. A trial with other numbers may leave none, and then all may.
local function factions_for(pool: Pool, place: number): { string }
	local spec = run.spec.decks
	local own, legal = spec.factions[pool.factions[place]], {}
	for _, name in if own then {} else spec.factions do
		if not fault_of(list_of(pool.cards, (place - 1) * spec.size), name) then
			table.insert(legal, name)
		end
	end
	return if own then { own } elseif #legal > 0 then legal else spec.factions
end

-- One of those that are not taken, or else any.
local function pick_afresh<T>(all: { T }, taken: { any }): T
	local free = {}
	for _, each in all do
		if not table.find(taken, each) then
			table.insert(free, each)
		end
	end
	local options = if #free > 0 then free else all
	return options[if #options > 1 then api.roll(#options) else 1]
end

local function pick_deck(pool: Pool, faction: string | false, taken: { number }): number
	local count = #pool.factions
	if not faction and not pool.names then
		return if count > 1 then api.roll(count) else 1
	end
	local suitable = {}
	for place = 1, count do
		if not faction or table.find(factions_for(pool, place), faction :: string) then
			table.insert(suitable, place)
		end
	end
	if #suitable == 0 then
		error(`the faction "{faction}" has no legal deck to play; give its player one with deck=`, 0)
	end
	return pick_afresh(suitable, if pool.names then taken else {})
end

-- Before the setup. Seats get different given decks and different factions, as far as they can.
function decks.deal(): ()
	local at, spec = run.at, run.spec.decks
	local dealt, taken = {}, {}
	local factions: { any } = table.clone((run.spec.fixed_factions or {}) :: { any })
	for seat = 1, run.seat_count do
		local pool: Pool = spec.own[seat] or spec.usual
		local place, pile = pick_deck(pool, factions[seat] or false, taken), `decklist{seat}`
		if factions[seat] == false then
			factions[seat] = pick_afresh(factions_for(pool, place), factions)
		end
		api.new_pile(pile, seat)
		for card = (place - 1) * spec.size + 1, place * spec.size do
			api.add(pile, spec.cards[pool.cards[card]])
		end
		if pool.names then
			table.insert(taken, place)
			api.tag(seat, "deck", pool.names[place])
			api.tell_only(seat, "Seat %* brings the deck %*.", seat, pool.names[place])
		elseif run.told then
			api.tell_only(seat, "Seat %* brings %*.", seat, api.cards_in(pile))
		end
		dealt[seat] = place
	end
	at.decks, at.factions = table.freeze(dealt), if #factions > 0 then table.freeze(factions) else nil
end

function api.decklist(seat: number): { string }
	checks.seat(seat)
	if not run.spec.decks then
		error("this game has no decks; declare them, as in decks = { size = 20, copies = 2 }", 0)
	end
	return api.cards_in(`decklist{seat}`)
end

return decks
