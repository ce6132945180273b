--!strict
-- A deck-builder, modelled on Dominion. The cards are in deck-builder.csv, and their effects in deck-builder/.
--
-- All start with the same small deck. On your turn, play one action card, buy one card with the money in
-- your hand, discard everything, and draw five. Cards give further actions, buys and coins. The game
-- ends when the Galleons, or any three piles, are gone. The most points win, and then the fewest turns.
-- On the table, "owned" is all of a seat's cards, wherever they lie, and "stocked" is how many piles the supply began with.

local piles = require("./deck-builder/piles")
local effects = require("./deck-builder/effects")
local strategies = require("./deck-builder/strategies")
local engine = require("./deck-builder/engine")
local DECK, HAND, DISCARDS, ASIDE = piles.DECK, piles.HAND, piles.DISCARDS, piles.ASIDE

type State = {
	-- How many of each card each seat owns, and how many different cards the supply began with.
	owned: { { [string]: number } },
	stocked: number,
	-- What the seat whose turn it is has left.
	actions: number,
	buys: number,
	coins: number,
}

-- The cards that an option or a strategy can name.
local ACTIONS = {
	"chart_room", "assayer", "beachcomber", "boatyard", "customs", "deckhand", "double_shift", "fish_market",
	"hawker", "observatory", "pawnbroker", "pilot", "press_gang", "quay", "refit", "regatta", "scrapyard",
	"sea_wall", "shipwright", "sieve", "town_crier", "wrecker",
}

-- The action cards of this game.
local function choose_market(): { string }
	local market: { string } = {}
	local others: { string } = {}
	for _, name in card_names do
		if name == rules.include or (rules.market == "fixed" and cards[name].fixed) then
			table.insert(market, name)
		elseif cards[name].kind == "action" then
			table.insert(others, name)
		end
	end
	while rules.market == "random" and #market < rules.action_piles and #others > 0 do
		table.insert(market, table.remove(others, roll(#others)) :: string)
	end
	return market
end

local function stock_supply(): ()
	local market = choose_market()
	tell("The action cards are %*.", market)
	for _, name in card_names do
		local card = cards[name]
		if card.kind == "ship" then
			add("supply", name, if seats > 2 then rules.ships * 3 // 2 else rules.ships)
		elseif card.kind == "junk" then
			add("supply", name, card.supply * math.max(seats - 1, 1))
		elseif card.kind == "money" or table.find(market, name) then
			add("supply", name, card.supply)
		end
	end
end

local function setup(): State
	new_pile("supply", "all")
	new_pile("table", "all")
	new_pile("scrap", "all")
	stock_supply()
	local owned = {}
	for seat = 1, seats do
		new_pile(DECK[seat], "nobody")
		new_pile(HAND[seat], seat)
		new_pile(ASIDE[seat], seat)
		new_pile(DISCARDS[seat], "all")
		owned[seat] = {}
		for _, name in card_names do
			owned[seat][name] = cards[name].start
			add(DISCARDS[seat], name, cards[name].start)
		end
		piles.draw(seat, rules.hand)
	end
	return { owned = owned, stocked = #kinds_in("supply"), actions = 0, buys = 0, coins = 0 }
end

local function scores(state: State): { number }
	local points = table.create(seats, 0)
	for seat, owned in state.owned do
		for name, copies in owned do
			points[seat] += copies * cards[name].points
		end
	end
	return points
end

local function play_actions(state: State, seat: number): ()
	while state.actions > 0 do
		local name = piles.may_choose(seat, "play", piles.in_hand(seat, "action"))
		if not name then
			return
		end
		state.actions -= 1
		move_card(name, HAND[seat], "table")
		effects.play(state, seat, name)
	end
end

local function buy_cards(state: State, seat: number): ()
	local hand = cards_in(HAND[seat])
	move_all(HAND[seat], "table")
	for _, name in hand do
		state.coins += if cards[name].kind == "money" then cards[name].coins else 0
	end
	tell("Seat %* lays down %*, and has %* to spend.", seat, if #hand > 0 then hand else "nothing", state.coins)

	while state.buys > 0 do
		local name = piles.may_choose(seat, "buy", for_sale("supply", seat, state.coins))
		if not name then
			return
		end
		state.buys -= 1
		state.coins -= cards[name].cost
		piles.take(state, seat, name, DISCARDS[seat])
		gain(seat, name)
		count("bought")
		tell("Seat %* buys %*.", seat, cards[name].name)
	end
end

local function turn(state: State, seat: number): ()
	state.actions, state.buys, state.coins = 1, 1, 0
	play_actions(state, seat)
	buy_cards(state, seat)
	move_all("table", DISCARDS[seat])
	piles.draw(seat, rules.hand)

	if not piles.in_supply("galleon") or state.stocked - #kinds_in("supply") >= rules.empty_piles then
		local turns_missed = table.create(seats, 0)
		for later = seat + 1, seats do
			turns_missed[later] = 1
		end
		tell("The scores are %*.", scores(state))
		win_highest(scores(state), turns_missed)
	end
end

return {
	about = "Build a deck from a market of action cards, and buy the finest fleet",
	seats = { min = 1, max = 4, default = 2 },
	options = {
		market = { choices = { "random", "fixed" }, about = "Whether the action cards are dealt, or are the ten marked in the sheet" },
		action_piles = { default = 10, min = 1, max = #ACTIONS, about = "Different action cards in a dealt market" },
		include = { choices = { "none", table.unpack(ACTIONS) }, about = "An action card that is always in the market" },
		hand = { default = 5, min = 4, max = 8, about = "Cards in a new hand" },
		ships = { default = 8, min = 1, max = 12, about = "Cards in each pile of ships. Three or four players use half as many again" },
		empty_piles = { default = 3, min = 1, max = 5, about = "Empty piles that end the game" },
	},
	cards = { file = "deck-builder.csv", price = "cost", currency = "coin" },
	events = { action = "Actions played", bought = "Cards bought", scrapped = "Cards scrapped", blocked = "Attacks warded off" },
	assumptions = { "Discards lie face up, and a player lays down their whole hand to buy." },
	setup = setup,
	turn = turn,
	scores = scores,
	strategies = {
		{ name = "money", about = "Buys a Galleon, a Guinea or a Shilling: the dearest that it can", choose = strategies.money },
		{
			name = "money_with",
			about = "The same, and one action card if the market has it",
			parameters = {
				card = { choices = ACTIONS, about = "The action card" },
				copies = { default = 2, min = 0, max = 10, about = "The most copies that it buys" },
				overpay = { default = 0, min = 0, max = 8, about = "Coins over the card's cost with which it still buys it" },
			},
			trials = { "copies=1", "overpay=1" },
			choose = strategies.money_with,
		},
		{ name = "engine", about = "Thins its deck, attacks, and adds draws, actions and coins before it buys ships", choose = engine },
	},
}
