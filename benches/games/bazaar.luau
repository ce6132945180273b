--!strict
-- Bazaar, a card game for a sheet of any size. The benchmark writes bazaar.csv.
--
-- All the cards make one deck, from which each player has a hand and a row is laid out. On your turn,
-- sell a card from your hand for its coins and draw another. Then you may buy a card from the row for
-- its points, and the row is filled. After the last round, the most points win.

type State = { round: number, coins: { number }, points: { number } }
type View = { seat: number, state: State, question: string }

local HAND = { "hand1", "hand2", "hand3", "hand4" }

local function setup(): State
	new_pile("deck", "nobody")
	new_pile("row", "all")
	new_pile("discards", "all")
	for _, name in card_names do
		add("deck", name, cards[name].copies)
	end
	for seat = 1, seats do
		new_pile(HAND[seat], seat)
		deal("deck", HAND[seat], rules.hand)
	end
	deal("deck", "row", rules.row)
	return { round = 1, coins = table.create(seats, 0), points = table.create(seats, 0) }
end

local function turn(state: State, seat: number): ()
	local sold = ask(seat, "sell", kinds_in(HAND[seat]))
	move_card(sold, HAND[seat], "discards")
	state.coins[seat] += cards[sold].coins
	deal("deck", HAND[seat], 1, "discards")

	local offers = for_sale("row", seat, state.coins[seat])
	table.insert(offers, 1, "pass")
	local bought = ask(seat, "buy", offers)
	if bought ~= "pass" then
		move_card(bought, "row", "discards")
		gain(seat, bought)
		count("bought")
		state.coins[seat] -= cards[bought].cost
		state.points[seat] += cards[bought].points
		deal("deck", "row", 1, "discards")
	end

	if seat == seats and state.round == rules.rounds then
		return win_highest(state.points, state.coins)
	end
	state.round += if seat == seats then 1 else 0
end

local function greedy(view: View, moves: { string }): string
	local column = if view.question == "sell" then "coins" else "points"
	local best, most = moves[1], 0
	for _, name in moves do
		if name ~= "pass" and cards[name][column] > most then
			best, most = name, cards[name][column]
		end
	end
	return best
end

return {
	about = "Sell cards from your hand, and buy points from a row",
	seats = { min = 2, max = 4 },
	options = {
		rounds = { default = 20, min = 1, max = 50, about = "Turns that each player gets" },
		hand = { default = 5, min = 1, max = 10, about = "Cards in a hand" },
		row = { default = 5, min = 1, max = 10, about = "Cards on offer" },
	},
	cards = { file = "bazaar.csv", price = "cost", currency = "coin" },
	events = { bought = "Cards bought" },
	setup = setup,
	turn = turn,
	scores = function(state: State): { number }
		return state.points
	end,
	strategies = {
		{ name = "greedy", about = "Sells for the most coins, and buys the most points", choose = greedy },
	},
}
