--!strict
-- Market, a small deck-building game.
--
-- Each turn you show your hand of four, and draw for the cards that say so. With its coins you buy
-- one card, which joins your discards. Before you show, you may keep one card back for your next
-- hand. After the last round, the most points win.

type State = { round: number, coins: number?, points: { number } }
type View = { seat: number, state: State }

-- The names of each seat's piles.
local DECK = table.freeze({ "deck1", "deck2", "deck3", "deck4" })
local HAND = table.freeze({ "hand1", "hand2", "hand3", "hand4" })
local DISCARDS = table.freeze({ "discards1", "discards2", "discards3", "discards4" })

local function fill_hand(seat: number): ()
	deal(DECK[seat], HAND[seat], rules.hand - size(HAND[seat]), DISCARDS[seat])
end

local function setup(): State
	local points = table.create(seats, 0)
	new_pile("supply", "all")
	new_pile("shown", "all")
	for _, name in card_names do
		add("supply", name, math.min(cards[name].supply, 100))
	end
	for seat = 1, seats do
		new_pile(DECK[seat], "nobody")
		new_pile(HAND[seat], seat)
		new_pile(DISCARDS[seat], "all")
		for _, name in card_names do
			add(DECK[seat], name, math.min(cards[name].start, 100))
			points[seat] += cards[name].points * cards[name].start
		end
		fill_hand(seat)
	end
	return { round = 1, points = points }
end

-- First a card to keep, or "show all". Then, with the coins known, a card to buy, or "pass".
local function moves(state: State, seat: number): { Move }
	if state.coins then
		return { "pass", table.unpack(for_sale("supply", seat, state.coins)) }
	end
	return { "show all", table.unpack(kinds_in(HAND[seat])) }
end

local function show(state: State, seat: number, kept: Move): ()
	move_all(HAND[seat], "shown")
	if kept ~= "show all" then
		count("kept")
		move_card(kept, "shown", HAND[seat])
	end
	-- The list grows as cards are drawn.
	local shown, coins = cards_in("shown"), 0
	for _, name in ipairs(shown) do
		local card = cards[name]
		coins += card.coins
		for _ = 1, card.draws do
			shown[#shown + 1] = deal(DECK[seat], "shown", 1, DISCARDS[seat])
		end
	end
	state.coins = coins
	tell("Seat %* shows %*, for %* coins.", seat, shown, coins)
end

local function buy(state: State, seat: number, name: string): ()
	if name == "pass" then
		count("pass")
		tell("Seat %* buys nothing.", seat)
	else
		move_card(name, "supply", DISCARDS[seat])
		gain(seat, name)
		count("bought")
		state.points[seat] += cards[name].points
		tell("Seat %* buys a %*, and has %* points.", seat, name, state.points[seat])
	end
	move_all("shown", DISCARDS[seat])
	fill_hand(seat)
	state.coins = nil
	if seat == seats and state.round == rules.rounds then
		return win_highest(state.points)
	end
	state.round += if seat == seats then 1 else 0
	end_turn()
end

-- Buys income while there is time to use it, and points after that.
local function builder(view: View, offers: { Move }, me: { switch: number, draw: number }): Move
	if not view.state.coins then
		return "show all"
	end
	local is_late = rules.rounds - view.state.round < me.switch
	local best: Move, best_worth = "pass", 1
	for _, name in offers do
		local card = cards[name :: string]
		if card then
			local worth = if is_late then 2 * card.points else card.coins + me.draw * card.draws + card.points / 2
			if worth > best_worth then
				best, best_worth = name, worth
			end
		end
	end
	return best
end

return {
	about = "Build a deck that earns, then spend it on points",
	seats = { min = 2, max = 4 },
	options = {
		rounds = { default = 14, min = 1, max = 50, about = "Turns that each player gets" },
		hand = { default = 4, min = 1, max = 10, about = "Cards in a hand" },
	},
	cards = { file = "market.csv", price = "cost", currency = "coin" },
	events = { bought = "Cards bought", pass = "Turns with no purchase", kept = "Cards kept back" },
	setup = setup,
	moves = moves,
	play = function(state: State, seat: number, move: Move): ()
		if state.coins then
			buy(state, seat, move :: string)
		else
			show(state, seat, move)
		end
	end,
	scores = function(state: State): { number }
		return state.points
	end,
	strategies = {
		{
			name = "builder",
			about = "Buys income, and points in the last rounds",
			parameters = {
				switch = { default = 6, min = 0, max = 50, about = "Rounds that it spends on points" },
				draw = { default = 1.2, min = 0, max = 10, about = "What it takes a drawn card to be worth" },
			},
			trials = { "switch=4", "switch=8", "draw=0" },
			choose = builder,
		},
	},
}
