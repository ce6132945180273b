--!strict
-- What the deck-builder's action cards do, beyond the numbers in their rows of the sheet.

local piles = require("./piles")
local DECK, HAND, DISCARDS, ASIDE = piles.DECK, piles.HAND, piles.DISCARDS, piles.ASIDE

type State = { owned: { { [string]: number } }, actions: number, buys: number, coins: number }

local effects: { [string]: (state: State, seat: number) -> () } = {}

-- Carries out a card that is already on the table.
local function play(state: State, seat: number, name: string): ()
	local card = cards[name]
	count("action")
	tell("Seat %* plays %*.", seat, card.name)
	piles.draw(seat, card.draws)
	state.actions += card.actions
	state.buys += card.buys
	state.coins += card.coins
	if effects[name] then
		effects[name](state, seat)
	end
end

local function rivals(seat: number): { number }
	local others = {}
	for step = 1, seats - 1 do
		others[step] = (seat + step - 1) % seats + 1
	end
	return others
end

-- The rivals who do not ward off an attack.
local function victims(seat: number): { number }
	local hit = {}
	for _, rival in rivals(seat) do
		local has_wall = table.find(kinds_in(HAND[rival]), "sea_wall")
		if piles.may_choose(rival, "react", if has_wall then { "sea_wall" } else {}) then
			show("sea_wall", HAND[rival])
			count("blocked")
			tell("Seat %* is spared.", rival)
		else
			table.insert(hit, rival)
		end
	end
	return hit
end

local function discard(seat: number, name: string, from: string): ()
	move_card(name, from, DISCARDS[seat])
	tell("Seat %* discards %*.", seat, cards[name].name)
end

local function take_one_of(state: State, seat: number, offers: { string }, to: string): ()
	if #offers > 0 then
		local name = ask(seat, "take", offers)
		piles.take(state, seat, name, to)
		gain(seat, name)
		tell("Seat %* takes %*.", seat, cards[name].name)
	end
end

function effects.scrapyard(state: State, seat: number): ()
	for _ = 1, 4 do
		local name = piles.may_choose(seat, "scrap", kinds_in(HAND[seat]))
		if not name then
			return
		end
		piles.scrap(state, seat, name, HAND[seat])
	end
end

function effects.sieve(_state: State, seat: number): ()
	local held = size(HAND[seat])
	repeat
		local name = piles.may_choose(seat, "sift", kinds_in(HAND[seat]))
		if name then
			discard(seat, name, HAND[seat])
		end
	until not name
	piles.draw(seat, held - size(HAND[seat]))
end

function effects.beachcomber(_state: State, seat: number): ()
	local name = piles.may_choose(seat, "recover", kinds_in(DISCARDS[seat]))
	if name then
		put_on_top(name, DISCARDS[seat], DECK[seat])
		tell("Seat %* puts %* on top of its deck.", seat, cards[name].name)
	end
end

function effects.boatyard(state: State, seat: number): ()
	take_one_of(state, seat, for_sale("supply", seat, 4), DISCARDS[seat])
end

function effects.deckhand(state: State, seat: number): ()
	local name = deal(DECK[seat], "table", 1, DISCARDS[seat])
	if name and cards[name].kind == "action" and piles.may_choose(seat, "play", { name }) then
		play(state, seat, name)
	elseif name then
		discard(seat, name, "table")
	end
end

function effects.customs(state: State, seat: number): ()
	if piles.in_supply("shilling") then
		piles.take(state, seat, "shilling", "table")
		put_on_top("shilling", "table", DECK[seat])
		tell("Seat %* takes Shilling onto its deck.", seat)
	end
	for _, rival in victims(seat) do
		local ships = piles.in_hand(rival, "ship")
		if #ships == 0 then
			tell("Seat %* has no ship.", rival)
			reveal(HAND[rival])
		else
			local name = ask(rival, "put back", ships)
			show(name, HAND[rival])
			put_on_top(name, HAND[rival], DECK[rival])
			tell("Seat %* puts %* on top of its deck.", rival, cards[name].name)
		end
	end
end

function effects.double_shift(state: State, seat: number): ()
	local name = piles.may_choose(seat, "play twice", piles.in_hand(seat, "action"))
	if name then
		move_card(name, HAND[seat], "table")
		play(state, seat, name)
		play(state, seat, name)
	end
end

function effects.pawnbroker(state: State, seat: number): ()
	local has_penny = table.find(kinds_in(HAND[seat]), "penny")
	if piles.may_choose(seat, "pawn", if has_penny then { "penny" } else {}) then
		piles.scrap(state, seat, "penny", HAND[seat])
		state.coins += 3
	end
end

function effects.press_gang(_state: State, seat: number): ()
	for _, rival in victims(seat) do
		while size(HAND[rival]) > 3 do
			discard(rival, ask(rival, "discard", kinds_in(HAND[rival])), HAND[rival])
		end
	end
end

function effects.refit(state: State, seat: number): ()
	if size(HAND[seat]) > 0 then
		local name = ask(seat, "refit", kinds_in(HAND[seat]))
		piles.scrap(state, seat, name, HAND[seat])
		take_one_of(state, seat, for_sale("supply", seat, cards[name].cost + 2), DISCARDS[seat])
	end
end

function effects.assayer(state: State, seat: number): ()
	local name = piles.may_choose(seat, "assay", piles.in_hand(seat, "money"))
	if not name then
		return
	end
	piles.scrap(state, seat, name, HAND[seat])
	local money: { string } = {}
	for _, offer in for_sale("supply", seat, cards[name].cost + 3) :: { string } do
		if cards[offer].kind == "money" then
			table.insert(money, offer)
		end
	end
	take_one_of(state, seat, money, HAND[seat])
end

function effects.pilot(state: State, seat: number): ()
	deal(DECK[seat], ASIDE[seat], 2, DISCARDS[seat])
	while size(ASIDE[seat]) > 0 do
		local fates: { { string } } = {}
		for _, name in kinds_in(ASIDE[seat]) :: { string } do
			for _, fate in { "scrap", "discard", "put back" } do
				table.insert(fates, { fate, name })
			end
		end
		local fate, name = table.unpack(ask_secretly(seat, "steer", fates))
		if fate == "scrap" then
			piles.scrap(state, seat, name, ASIDE[seat])
		elseif fate == "discard" then
			discard(seat, name, ASIDE[seat])
		else
			put_on_top(name, ASIDE[seat], DECK[seat])
			tell_only(seat, "Seat %* puts back %*.", seat, cards[name].name)
		end
	end
end

function effects.town_crier(_state: State, seat: number): ()
	for _, rival in rivals(seat) do
		piles.draw(rival, 1)
	end
end

function effects.wrecker(state: State, seat: number): ()
	for _, rival in victims(seat) do
		if piles.in_supply("barnacle") then
			piles.take(state, rival, "barnacle", DISCARDS[rival])
			tell("Seat %* takes Barnacle.", rival)
		end
	end
end

function effects.shipwright(state: State, seat: number): ()
	take_one_of(state, seat, for_sale("supply", seat, 5), HAND[seat])
	if size(HAND[seat]) > 0 then
		local name = ask_secretly(seat, "put back", kinds_in(HAND[seat]))
		put_on_top(name, HAND[seat], DECK[seat])
		tell_only(seat, "Seat %* puts %* on top of its deck.", seat, cards[name].name)
	end
end

return { play = play }
