--!strict
-- An engine builder, modelled on Splendor. The ninety cards are in engine-builder.csv.
--
-- Four cards of each of three tiers are on offer, each with a cost in five goods. On your turn, take
-- goods, buy a card, or reserve one and take a coin, which stands for any good. Each card that you own
-- makes a good, which cuts the cost of all later cards. Patrons join whoever first makes what they ask
-- for. Once somebody has 15 points, the round is finished. The most points win, and then the fewest cards.

-- An amount of each good. Tokens include coins.
type Goods = { [string]: number }
type Player = { tokens: Goods, makes: Goods, points: number }
type State = { bank: Goods, players: { Player }, passes: number }
type View = { seat: number, state: State, question: string }
-- "take" and the goods, "buy" and a card, "reserve" and a card or a tier, or "pass".
type Action = any

local GOODS = { "wood", "clay", "wool", "iron", "salt" }
local PATRONS: { [string]: Goods } = {
	builder = { wood = 4, clay = 4 },
	dyer = { clay = 4, wool = 4 },
	armourer = { wool = 4, iron = 4 },
	alchemist = { iron = 4, salt = 4 },
	cooper = { salt = 4, wood = 4 },
	innkeeper = { wood = 3, clay = 3, iron = 3 },
	apothecary = { clay = 3, wool = 3, salt = 3 },
	shipowner = { wool = 3, iron = 3, wood = 3 },
	glazier = { iron = 3, salt = 3, clay = 3 },
	drover = { salt = 3, wood = 3, wool = 3 },
}
-- Tokens of each good, by the number of players.
local STOCK = { [2] = 4, [3] = 5, [4] = 7 }

local DECK = { "deck1", "deck2", "deck3" }
local RESERVED = { "reserved1", "reserved2", "reserved3", "reserved4" }
local BUILT = { "built1", "built2", "built3", "built4" }

local function each_good(amount: number, coins: number?): Goods
	local goods: Goods = { coin = coins :: number }
	for _, good in GOODS do
		goods[good] = amount
	end
	return goods
end

local function setup(): State
	new_pile("offer", "all")
	for _, deck in DECK do
		new_pile(deck, "nobody")
	end
	for _, name in card_names do
		add(DECK[cards[name].tier], name)
	end
	for _, deck in DECK do
		deal(deck, "offer", rules.on_offer)
	end

	new_pile("box", "nobody")
	new_pile("patrons", "all")
	for name in PATRONS do
		add("box", name)
	end
	deal("box", "patrons", seats + 1)
	tell("The patrons are %*.", cards_in("patrons"))

	local players = {}
	for seat = 1, seats do
		new_pile(RESERVED[seat], seat)
		new_pile(BUILT[seat], "all")
		players[seat] = { tokens = each_good(0, 0), makes = each_good(0), points = 0 }
	end
	return { bank = each_good(STOCK[seats], rules.coins), players = players, passes = 0 }
end

local function move_tokens(good: string, amount: number, from: Goods, to: Goods): ()
	from[good] -= amount
	to[good] += amount
end

-- How many more of a good a player needs for a card.
local function lack(player: Player, name: string, good: string): number
	return math.max(cards[name][good] - player.makes[good] - player.tokens[good], 0)
end

-- The same for all goods, less the player's coins.
local function shortfall(player: Player, name: string): number
	local short = -player.tokens.coin
	for _, good in GOODS do
		short += lack(player, name, good)
	end
	return short
end

-- The cards on offer, and those that the seat has reserved.
local function within_reach(seat: number): { string }
	local names = cards_in("offer")
	for _, name in cards_in(RESERVED[seat]) do
		table.insert(names, name)
	end
	return names
end

-- Three different goods, or as many as are left; or two of a good of which the bank has four.
local function takings(bank: Goods): { Action }
	local actions: { Action } = {}
	local left: { string } = {}
	for _, good in GOODS do
		if bank[good] > 0 then
			table.insert(left, good)
		end
		if bank[good] >= 4 then
			table.insert(actions, { "take", good, good })
		end
	end
	if #left == 1 or #left == 2 then
		table.insert(actions, { "take", table.unpack(left) })
	end
	for first = 1, #left do
		for second = first + 1, #left do
			for third = second + 1, #left do
				table.insert(actions, { "take", left[first], left[second], left[third] })
			end
		end
	end
	return actions
end

local function legal_actions(state: State, seat: number): { Action }
	local actions = takings(state.bank)
	for _, name in within_reach(seat) do
		if shortfall(state.players[seat], name) <= 0 then
			table.insert(actions, { "buy", name })
		end
	end
	if size(RESERVED[seat]) < rules.reserves then
		for _, name in cards_in("offer") do
			table.insert(actions, { "reserve", name })
		end
		for tier, deck in DECK do
			if size(deck) > 0 then
				table.insert(actions, { "reserve", tier })
			end
		end
	end
	return if #actions > 0 then actions else { { "pass" } }
end

local function take_from_offer(name: string, to: string): ()
	move_card(name, "offer", to)
	local fresh = deal(DECK[cards[name].tier], "offer")
	if fresh then
		tell("%* takes its place.", cards[fresh].name)
	end
end

local function buy(state: State, seat: number, name: string): ()
	local player, card = state.players[seat], cards[name]
	for _, good in GOODS do
		local due, coins = math.max(card[good] - player.makes[good], 0), lack(player, name, good)
		move_tokens(good, due - coins, player.tokens, state.bank)
		move_tokens("coin", coins, player.tokens, state.bank)
	end
	player.makes[card.makes] += 1
	player.points += card.points
	count("bought")
	tell("Seat %* buys %*, makes %* %*, and has a score of %*.", seat, card.name, player.makes[card.makes], card.makes, player.points)
	if table.find(cards_in(RESERVED[seat]), name) then
		move_card(name, RESERVED[seat], BUILT[seat])
	else
		take_from_offer(name, BUILT[seat])
	end
end

local function reserve(state: State, seat: number, card_or_tier: string | number): ()
	count("reserved")
	if type(card_or_tier) == "number" then
		tell("Seat %* reserves the top card of tier %*.", seat, card_or_tier)
		tell_only(seat, "It is %*.", cards[deal(DECK[card_or_tier], RESERVED[seat])].name)
	else
		tell("Seat %* reserves %*.", seat, cards[card_or_tier].name)
		take_from_offer(card_or_tier, RESERVED[seat])
	end
	move_tokens("coin", math.min(state.bank.coin, 1), state.bank, state.players[seat].tokens)
end

local function return_excess(state: State, seat: number): ()
	local tokens = state.players[seat].tokens
	while true do
		local total, kinds = 0, {}
		for good, amount in tokens do
			total += amount
			if amount > 0 then
				table.insert(kinds, good)
			end
		end
		if total <= rules.token_limit then
			return
		end
		local good = ask(seat, "return", kinds)
		move_tokens(good, 1, tokens, state.bank)
		tell("Seat %* has too many tokens, and returns one %*.", seat, good)
	end
end

local function receive_patron(player: Player, seat: number): ()
	local willing: { string } = {}
	for _, name in cards_in("patrons") :: { string } do
		local is_content = true
		for good, amount in PATRONS[name] do
			is_content = is_content and player.makes[good] >= amount
		end
		if is_content then
			table.insert(willing, name)
		end
	end
	if #willing > 0 then
		local name = ask(seat, "patron", willing)
		move_card(name, "patrons", "box")
		player.points += rules.patron_points
		count("patron")
		tell("The %* joins seat %*, for a score of %*.", name, seat, player.points)
	end
end

local function scores(state: State): { number }
	local points = {}
	for seat, player in state.players do
		points[seat] = player.points
	end
	return points
end

local function turn(state: State, seat: number): ()
	local player = state.players[seat]
	local action = ask(seat, "act", legal_actions(state, seat))
	if action[1] == "take" then
		for place = 2, #action do
			move_tokens(action[place], 1, state.bank, player.tokens)
		end
		tell("Seat %* takes %*.", seat, table.concat(action, ", ", 2))
	elseif action[1] == "buy" then
		buy(state, seat, action[2])
	elseif action[1] == "reserve" then
		reserve(state, seat, action[2])
	else
		tell("Seat %* can do nothing.", seat)
	end
	state.passes = if action[1] == "pass" then state.passes + 1 else 0
	return_excess(state, seat)
	receive_patron(player, seat)

	local points = scores(state)
	if state.passes == seats or (seat == seats and math.max(table.unpack(points)) >= rules.goal) then
		local thrift = {}
		for other = 1, seats do
			thrift[other] = -size(BUILT[other])
		end
		tell("The scores are %*.", points)
		win_highest(points, thrift)
	end
end

local function appeal(name: string): number
	return 1.5 + cards[name].points
end

-- The card with the most appeal for the tokens that it lacks. Goods that the bank has run out of count for more.
local function target(view: View): string?
	local player = view.state.players[view.seat]
	local best: string?, best_rate = nil, 0
	for _, name in within_reach(view.seat) do
		local effort = math.max(shortfall(player, name), 0)
		for _, good in GOODS do
			effort += 2 * math.max(lack(player, name, good) - view.state.bank[good], 0)
		end
		local rate = appeal(name) / (1 + effort) ^ 2
		if rate > best_rate then
			best, best_rate = name, rate
		end
	end
	return best
end

local function rate_action(player: Player, action: Action, aim: string?): number
	if action[1] == "buy" then
		return 100 + appeal(action[2])
	elseif action[1] == "reserve" then
		return if action[2] == aim then 1 else -1
	end
	local rating = 0
	for place = 2, #action do
		local needed = if action[place] == action[place - 1] then 2 else 1
		rating += if aim and lack(player, aim, action[place]) >= needed then 2 else 0.1
	end
	return rating
end

local function saver(view: View, moves: { any }): any
	if view.question == "patron" then
		return moves[1]
	end
	local player, aim = view.state.players[view.seat], target(view)
	local best, best_rating = {}, -math.huge
	for _, move in moves do
		local rating
		if view.question == "act" then
			rating = rate_action(player, move, aim)
		elseif move == "coin" then
			rating = -100
		else
			-- It returns what its target needs least.
			rating = player.tokens[move] + player.makes[move] - (if aim then cards[aim][move] else 0)
		end
		if rating > best_rating then
			best, best_rating = { move }, rating
		elseif rating == best_rating then
			table.insert(best, move)
		end
	end
	return pick(best)
end

return {
	about = "Collect goods, and buy cards that make later cards cheaper",
	seats = { min = 2, max = 4 },
	options = {
		goal = { default = 15, min = 1, max = 25, about = "Points that make a round the last" },
		on_offer = { default = 4, min = 2, max = 6, about = "Cards of each tier that lie face up" },
		reserves = { default = 3, min = 0, max = 5, about = "Cards that a player may hold in reserve" },
		coins = { default = 5, min = 0, max = 10, about = "Coins in the bank" },
		token_limit = { default = 10, min = 7, max = 15, about = "Tokens that a player may keep" },
		patron_points = { default = 3, min = 0, max = 10, about = "Points for a patron" },
	},
	cards = { file = "engine-builder.csv", price = GOODS, currency = "good" },
	events = { bought = "Cards bought", reserved = "Cards reserved", patron = "Patrons won" },
	assumptions = {
		"A player pays with coins only for the goods that they lack.",
		"A player with no legal action passes, and the game ends if all do so in a row.",
	},
	setup = setup,
	turn = turn,
	scores = scores,
	strategies = {
		{ name = "saver", about = "Buys the best card that it can, or else saves for one that is near", choose = saver },
	},
}
