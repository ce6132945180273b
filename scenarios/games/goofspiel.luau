--!strict
-- Goofspiel, the game of sealed bids.
--
-- Each player holds the cards from 1 to 13. A prize is turned up from a shuffled suit of the same
-- numbers, and all bid a card for it at once. The highest bid scores the prize; if it is tied, nobody
-- does. The bids are spent. When the prizes are gone, the most points win.

type State = { prize: number, points: { number } }
type View = { seat: number, state: State }

local HAND = { "hand1", "hand2", "hand3", "hand4" }

local function setup(): State
	new_pile("prizes", "nobody")
	new_pile("spent", "all")
	for seat = 1, seats do
		-- Anyone can work out a hand from the bids so far.
		new_pile(HAND[seat], "all")
	end
	for card = 1, rules.cards do
		add("prizes", card)
		for seat = 1, seats do
			add(HAND[seat], card)
		end
	end
	return { prize = 0, points = table.create(seats, 0) }
end

-- One turn is one prize, for which everybody bids.
local function turn(state: State): ()
	state.prize = deal("prizes", "spent")
	tell("The prize is %*.", state.prize)
	local hands = {}
	for seat = 1, seats do
		hands[seat] = cards_in(HAND[seat])
	end

	local bids: { number } = ask_all("bid", hands)
	local highest = math.max(table.unpack(bids))
	local leaders = {}
	for seat, bid in bids do
		move_card(bid, HAND[seat], "spent")
		if bid == highest then
			table.insert(leaders, seat)
		end
	end
	if #leaders == 1 then
		state.points[leaders[1]] += state.prize
		tell("The bids are %*. Seat %* takes it, and has %*.", bids, leaders[1], state.points[leaders[1]])
	else
		count("tie")
		tell("The bids are %*. Nobody takes it.", bids)
	end

	if size("prizes") == 0 then
		win_highest(state.points)
	end
end

local function matcher(view: View, hand: { number }, me: { over: number }): number
	local aim = view.state.prize + roll(me.over + 1) - 1
	local nearest = hand[1]
	for _, card in hand do
		if math.abs(card - aim) < math.abs(nearest - aim) then
			nearest = card
		end
	end
	return nearest
end

return {
	about = "Bid for prizes with sealed cards, each of which is spent once",
	seats = { min = 2, max = 4 },
	options = { cards = { default = 13, min = 1, max = 20, about = "Cards in each hand, and prizes" } },
	events = { tie = "Prizes lost to a tie" },
	setup = setup,
	turn = turn,
	scores = function(state: State): { number }
		return state.points
	end,
	strategies = {
		{
			name = "matcher",
			about = "Bids the card nearest to the prize, or to a little more",
			parameters = { over = { default = 1, min = 0, max = 20, about = "The most that it adds to the prize, at random" } },
			choose = matcher,
		},
	},
}
