--!strict
-- The game of scenarios/games/market.luau, written with `turn`.

type State = { round: number, coins: number, points: { number } }
type View = { seat: number, state: State, question: string }

-- The names of each seat's piles.
local DECK = table.freeze({ "deck1", "deck2", "deck3", "deck4" })
local HAND = table.freeze({ "hand1", "hand2", "hand3", "hand4" })
local DISCARDS = table.freeze({ "discards1", "discards2", "discards3", "discards4" })

local function fill_hand(seat: number): ()
	deal(DECK[seat], HAND[seat], rules.hand - size(HAND[seat]), DISCARDS[seat])
end

local function setup(): State
	new_pile("supply", "all")
	new_pile("shown", "all")
	for seat = 1, seats do
		new_pile(DECK[seat], "nobody")
		new_pile(HAND[seat], seat)
		new_pile(DISCARDS[seat], "all")
	end
	local points = 0
	for _, name in card_names do
		local card = cards[name]
		add("supply", name, math.min(card.supply, 100))
		if card.start > 0 then
			points += card.points * card.start
			for seat = 1, seats do
				add(DECK[seat], name, math.min(card.start, 100))
			end
		end
	end
	for seat = 1, seats do
		fill_hand(seat)
	end
	return { round = 1, coins = 0, points = table.create(seats, points) }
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
end

local function turn(state: State, seat: number): ()
	local hand = kinds_in(HAND[seat])
	table.insert(hand, 1, "show all")
	show(state, seat, ask(seat, "keep", hand))

	local offers = for_sale("supply", seat, state.coins)
	table.insert(offers, 1, "pass")
	buy(state, seat, ask(seat, "buy", offers))

	move_all("shown", DISCARDS[seat])
	fill_hand(seat)
	state.coins = 0
	if seat == seats and state.round == rules.rounds then
		return win_highest(state.points)
	end
	state.round += if seat == seats then 1 else 0
end

-- Buys income while there is time to use it, and points after that.
local function builder(view: View, offers: { Move }, me: { switch: number, draw: number }): Move
	if view.question == "keep" then
		return "show all"
	end
	local is_late = rules.rounds - view.state.round < me.switch
	local best: Move, best_worth = "pass", 1
	for place = 2, #offers do
		local card = cards[offers[place] :: string]
		local worth = if is_late then 2 * card.points else card.coins + me.draw * card.draws + card.points / 2
		if worth > best_worth then
			best, best_worth = offers[place], worth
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
	turn = turn,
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
