--!strict
-- A card draft, modelled on Sushi Go. The cards are in draft.csv.
--
-- Everybody picks a card from their hand at once, plants it in their garden, and passes the rest to
-- the left. When the hands are empty, the bees score, and the gardens are cleared of all but bulbs.
-- After three rounds the bulbs score. The most points win, and then the most bulbs.

-- `compost` has, for each seat, the cards of it that still wait for a herb.
type State = { round: number, points: { number }, compost: { { string } } }
type View = { seat: number, state: State }

local HAND = { "hand1", "hand2", "hand3", "hand4", "hand5" }
local GARDEN = { "garden1", "garden2", "garden3", "garden4", "garden5" }

local function deal_hands(): ()
	for seat = 1, seats do
		deal("deck", HAND[seat], rules.hand + 2 - seats, "discards")
		tell_only(seat, "Seat %* is dealt %*.", seat, cards_in(HAND[seat]))
	end
end

local function setup(): State
	new_pile("deck", "nobody")
	new_pile("discards", "all")
	for _, name in card_names do
		add("deck", name, cards[name].copies)
	end
	local compost = {}
	for seat = 1, seats do
		new_pile(HAND[seat], seat)
		new_pile(GARDEN[seat], "all")
		compost[seat] = {}
	end
	deal_hands()
	return { round = 1, points = table.create(seats, 0), compost = compost }
end

local function copies_in(pile: string, name: string): number
	local copies = 0
	for _, card in cards_in(pile) do
		copies += if card == name then 1 else 0
	end
	return copies
end

-- What a card would score at once in a seat's garden.
local function points_for(state: State, seat: number, name: string): number
	local card = cards[name]
	local place = copies_in(GARDEN[seat], name) + 1
	if card.kind == "set" then
		return if place % card.set == 0 then card.points else 0
	elseif card.kind == "chain" then
		return if place <= card.set then place * card.points else 0
	elseif card.kind == "herb" then
		local compost = state.compost[seat][1]
		return card.points * (if compost then cards[compost].points else 1)
	end
	return 0
end

local function plant(state: State, seat: number, name: string): ()
	state.points[seat] += points_for(state, seat, name)
	move_card(name, HAND[seat], GARDEN[seat])
	if cards[name].kind == "compost" then
		table.insert(state.compost[seat], name)
	elseif cards[name].kind == "herb" and table.remove(state.compost[seat], 1) then
		count("composted")
	end
end

-- Each is a list of the cards to plant, in order: one or, with a trowel, two.
local function picks(seat: number): { { string } }
	local kinds: { string } = kinds_in(HAND[seat])
	local offers: { { string } } = {}
	for _, name in kinds do
		table.insert(offers, { name })
	end
	if copies_in(GARDEN[seat], "trowel") > 0 then
		for _, first in kinds do
			for _, second in kinds do
				if first ~= second or copies_in(HAND[seat], first) > 1 then
					table.insert(offers, { first, second })
				end
			end
		end
	end
	return offers
end

-- The seats that have just this amount share the points, rounded towards 0.
local function share(state: State, points: number, amounts: { number }, amount: number, reason: string): ()
	local sharers = {}
	for seat = 1, seats do
		if amounts[seat] == amount then
			table.insert(sharers, seat)
		end
	end
	local each = math.modf(points / #sharers)
	for _, seat in sharers do
		state.points[seat] += each
		tell("Seat %* scores %* for %*.", seat, each, reason)
	end
end

local function score_bees(state: State): ()
	local bees = table.create(seats, 0)
	for seat = 1, seats do
		for _, name in cards_in(GARDEN[seat]) do
			bees[seat] += if cards[name].kind == "bees" then cards[name].points else 0
		end
	end
	local ranked = table.clone(bees)
	table.sort(ranked)
	local most, next_most = ranked[seats], ranked[seats - 1]
	if most > 0 then
		share(state, rules.bee_prize, bees, most, "the most bees")
	end
	if next_most > 0 and next_most < most then
		share(state, rules.bee_prize // 2, bees, next_most, "the next most bees")
	end
end

local function end_game(state: State): ()
	local bulbs: { number } = {}
	for seat = 1, seats do
		bulbs[seat] = copies_in(GARDEN[seat], "bulb")
	end
	local most, fewest = math.max(table.unpack(bulbs)), math.min(table.unpack(bulbs))
	if most > fewest then
		share(state, rules.bulb_prize, bulbs, most, "the most bulbs")
		if seats > 2 then
			share(state, -rules.bulb_prize, bulbs, fewest, "the fewest bulbs")
		end
	end
	tell("The scores are %*.", state.points)
	win_highest(state.points, bulbs)
end

local function clear_gardens(state: State): ()
	for seat = 1, seats do
		for _, name in cards_in(GARDEN[seat]) do
			if name ~= "bulb" then
				move_card(name, GARDEN[seat], "discards")
			end
		end
		state.compost[seat] = {}
	end
end

-- One turn is one pick by everybody.
local function turn(state: State): ()
	local offers = {}
	for seat = 1, seats do
		offers[seat] = picks(seat)
	end
	for seat, picked in ask_all("pick", offers) do
		for _, name in picked do
			plant(state, seat, name)
		end
		tell("Seat %* plants %*, and has %*.", seat, table.concat(picked, " and "), state.points[seat])
		if #picked == 2 then
			count("trowel")
			move_card("trowel", GARDEN[seat], HAND[seat])
		end
	end
	if size(HAND[1]) > 0 then
		return pass_round({ table.unpack(HAND, 1, seats) })
	end

	score_bees(state)
	if state.round == rules.rounds then
		return end_game(state)
	end
	clear_gardens(state)
	state.round += 1
	tell("Round %* begins.", state.round)
	deal_hands()
end

-- A rough worth in points. Cards that need later picks are worth less as the hand runs out.
local function promise(view: View, name: string): number
	local card, picks_left = cards[name], size(HAND[view.seat]) - 1
	if card.kind == "set" then
		local missing = card.set - 1 - copies_in(GARDEN[view.seat], name) % card.set
		return if picks_left >= 3 * missing then card.points / (missing + 1.2) else 0
	elseif card.kind == "compost" then
		return if #view.state.compost[view.seat] == 0 then card.points * picks_left / 7 else 0
	elseif card.kind == "bees" then
		return 0.8 * card.points
	elseif card.kind == "bulb" then
		return rules.bulb_prize / 4
	elseif card.kind == "trowel" then
		return picks_left / 5
	end
	return points_for(view.state, view.seat, name) + (if card.kind == "chain" then picks_left / 8 else 0)
end

local function greedy(view: View, offers: { { string } }): { string }
	local best, best_worth = offers[1], -math.huge
	for _, picked in offers do
		-- A trowel is kept until a second card is worth 2.
		local worth = promise(view, picked[1]) + (if picked[2] then promise(view, picked[2]) - 2 else 0)
		if worth > best_worth then
			best, best_worth = picked, worth
		end
	end
	return best
end

return {
	about = "Pick a card, pass the rest, and grow the best garden",
	seats = { min = 2, max = 5, default = 3 },
	options = {
		rounds = { default = 3, min = 1, max = 5, about = "Hands that each player is dealt" },
		hand = { default = 10, min = 4, max = 14, about = "Cards in a hand with two players. Each further player makes it one fewer" },
		bee_prize = { default = 6, min = 0, max = 20, about = "Points for the most bees in a round" },
		bulb_prize = { default = 6, min = 0, max = 20, about = "Points for the most bulbs, and lost for the fewest" },
	},
	cards = "draft.csv",
	events = { composted = "Herbs planted on compost", trowel = "Trowels used" },
	setup = setup,
	turn = turn,
	scores = function(state: State): { number }
		return state.points
	end,
	strategies = { { name = "greedy", about = "Takes the card that promises it the most points", choose = greedy } },
}
