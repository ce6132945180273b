--!strict
-- A worker-placement game about building a town. The buildings are in worker-placement.csv.
--
-- In each round the players take turns to send out one worker, until all are out. A space takes one
-- worker in a round, except for odd jobs, which are open to all. On some spaces goods pile up until
-- somebody takes them. On others you put up a building, of which you may own one of each name.
-- The next seat begins the next round, unless somebody goes to the town hall. Everybody has a secret
-- goal, which scores after the last round. The most points win, and then the most coins.
--
-- Goods pile up in the forest and copse (wood), quarry and riverbed (stone), and toll gate and ferry (coin). The market
-- and wharf give one of each good, odd jobs and the town hall give a coin, and a feast turns 2 coins into points. At the
-- builder, carpenter, mason and thatcher alike, you pay a building's coin, wood and stone, and score its points. Smaller
-- tables use fewer spaces.
--
-- A goal scores for each of your buildings of its kind: craft, trade or civic. The goal "variety" scores twice as much, and
-- 1 more, for each set of all three. On the table, "taken" has the seat whose worker is on each space, and "first" is the
-- seat that begins the next round.

-- An amount of wood, stone and coin.
type Goods = { [string]: number }
-- `workers` are those that are still at home.
type Player = { goods: Goods, workers: number, points: number }
-- `taken` has the seat whose worker is on each space, or 0. `first` is the seat that begins the next round.
type State = { round: number, first: number, players: { Player }, heaps: { [string]: number }, taken: { [string]: number } }
type View = { seat: number, state: State, question: string }
-- A space is in use with `from` players or more. A heap grows by `amount` of its `good` in each round,
-- and one heap, drawn by lot, by one more.
type Space = { kind: string, from: number, good: string?, amount: number? }

local SPACES: { [string]: Space } = {
	forest = { kind = "heap", from = 2, good = "wood", amount = 3 },
	copse = { kind = "heap", from = 3, good = "wood", amount = 2 },
	quarry = { kind = "heap", from = 2, good = "stone", amount = 2 },
	riverbed = { kind = "heap", from = 3, good = "stone", amount = 1 },
	toll_gate = { kind = "heap", from = 2, good = "coin", amount = 2 },
	ferry = { kind = "heap", from = 4, good = "coin", amount = 2 },
	market = { kind = "market", from = 2 },
	wharf = { kind = "market", from = 4 },
	feast = { kind = "feast", from = 2 },
	town_hall = { kind = "hall", from = 2 },
	builder = { kind = "build", from = 2 },
	carpenter = { kind = "build", from = 2 },
	mason = { kind = "build", from = 3 },
	thatcher = { kind = "build", from = 4 },
}
local FEAST_COST = 2
local MOST_SAVINGS = 8
local GOALS: { string } = { "craft", "trade", "civic", "variety" }

local TOWN = { "town1", "town2", "town3", "town4" }
local GOAL = { "goal1", "goal2", "goal3", "goal4" }

-- The seat's buildings that have this in a column of the sheet.
local function buildings(seat: number, column: string, value: string): { string }
	local names: { string } = {}
	for _, name in cards_in(TOWN[seat]) :: { string } do
		if cards[name][column] == value then
			table.insert(names, name)
		end
	end
	return names
end

-- The total amount of an effect in a seat's town.
local function bonus(seat: number, effect: string, subject: string): number
	local total = 0
	for _, name in buildings(seat, "effect", effect) do
		if cards[name].subject == subject then
			total += cards[name].amount
		end
	end
	return total
end

local function owns(seat: number, name: string): boolean
	return table.find(cards_in(TOWN[seat]), name) ~= nil
end

local function begin_round(state: State): ()
	state.round += 1
	state.first = state.first % seats + 1
	local heaps: { string } = {}
	for name, space in SPACES do
		if seats >= space.from then
			state.taken[name] = 0
			if space.kind == "heap" then
				state.heaps[name] = (state.heaps[name] or 0) + (space.amount :: number)
				table.insert(heaps, name)
			end
		end
	end
	local lucky: string = pick(heaps)
	state.heaps[lucky] += 1
	for seat, player in state.players do
		player.workers = rules.workers + bonus(seat, "worker", "")
	end
	tell("Round %* begins. The heaps are %*.", state.round, state.heaps)
end

local function setup(): State
	new_pile("plans", "all")
	for _, name in card_names do
		add("plans", name, seats - 1)
	end
	new_pile("goals", "nobody")
	for _, goal in GOALS do
		add("goals", goal, 2)
	end
	local players: { Player } = {}
	for seat = 1, seats do
		new_pile(TOWN[seat], "all")
		new_pile(GOAL[seat], seat)
		tell_only(seat, "The goal of seat %* is %*.", seat, deal("goals", GOAL[seat]))
		local goods: Goods = { wood = 1, stone = 0, coin = 1 + (seat - 1) * rules.late_coins }
		players[seat] = { goods = goods, workers = 0, points = 0 }
	end
	local state: State = { round = 0, first = 1, players = players, heaps = {}, taken = {} }
	begin_round(state)
	return state
end

-- What a seat's buildings take off the cost of each later one.
local function discounts(seat: number): Goods
	local off: Goods = { wood = 0, stone = 0, coin = 0 }
	for _, owned in buildings(seat, "effect", "discount") do
		off[cards[owned].subject] += cards[owned].amount
	end
	return off
end

-- What a building costs a seat, after its discounts.
local function price(seat: number, name: string): Goods
	local card, off = cards[name], discounts(seat)
	return { wood = math.max(card.wood - off.wood, 0), stone = math.max(card.stone - off.stone, 0), coin = math.max(card.coin - off.coin, 0) }
end

-- The buildings that a seat could put up, if it had the goods.
local function plans_for(seat: number): { string }
	local names: { string }, town = {}, cards_in(TOWN[seat])
	for _, name in kinds_in("plans") :: { string } do
		if may_buy(seat, name) and not table.find(town, name) then
			table.insert(names, name)
		end
	end
	return names
end

local function affordable(state: State, seat: number): { string }
	local names: { string }, goods, off = {}, state.players[seat].goods, discounts(seat)
	for _, name in plans_for(seat) do
		local card = cards[name]
		if goods.wood + off.wood >= card.wood and goods.stone + off.stone >= card.stone and goods.coin + off.coin >= card.coin then
			table.insert(names, name)
		end
	end
	return names
end

local function open_spaces(state: State, seat: number): { string }
	local can_build = #affordable(state, seat) > 0
	local can_feast = state.players[seat].goods.coin >= FEAST_COST
	local names: { string } = { "odd_jobs" }
	for name, worker in state.taken do
		local kind = SPACES[name].kind
		if worker == 0 and (kind ~= "build" or can_build) and (kind ~= "feast" or can_feast) then
			table.insert(names, name)
		end
	end
	return names
end

-- The goods that a worker would bring home from a space.
local function yield_of(state: State, seat: number, name: string): Goods
	local goods: Goods = { wood = 0, stone = 0, coin = 0 }
	if name == "odd_jobs" or SPACES[name].kind == "hall" then
		goods.coin = 1
	elseif SPACES[name].kind == "heap" then
		goods[SPACES[name].good :: string] = state.heaps[name] + bonus(seat, "extra", "")
	elseif SPACES[name].kind == "market" then
		goods.wood, goods.stone, goods.coin = 1, 1, 1
	end
	return goods
end

local function build(state: State, seat: number): ()
	local player = state.players[seat]
	local name: string = ask(seat, "building", affordable(state, seat))
	for good, amount in price(seat, name) do
		player.goods[good] -= amount
	end
	move_card(name, "plans", TOWN[seat])
	gain(seat, name)
	player.points += cards[name].points
	count("built")
	count_for(seat, "building_points", cards[name].points)
	tell("Seat %* builds the %*, for a score of %*.", seat, cards[name].name, player.points)
end

local function place_worker(state: State, seat: number): ()
	local player = state.players[seat]
	local name: string = ask(seat, "space", open_spaces(state, seat))
	player.workers -= 1
	for good, amount in yield_of(state, seat, name) do
		player.goods[good] += amount
	end
	local goods = player.goods
	tell("Seat %* sends a worker to %*, and has %* wood, %* stone and %* coin.", seat, name, goods.wood, goods.stone, goods.coin)
	if name == "odd_jobs" then
		return count("odd_job")
	end

	state.taken[name] = seat
	local kind = SPACES[name].kind
	if kind == "heap" then
		state.heaps[name] = 0
	elseif kind == "hall" then
		state.first = seat
	elseif kind == "feast" then
		player.goods.coin -= FEAST_COST
		player.points += rules.feast_points
		count("feast")
		count_for(seat, "feast_points", rules.feast_points)
		tell("Seat %* pays %* coins for a feast, for a score of %*.", seat, FEAST_COST, player.points)
	elseif kind == "build" then
		build(state, seat)
	end
end

-- Income comes first, so a good can be made and refined in the same round.
local function run_buildings(player: Player, seat: number): ()
	for _, name in buildings(seat, "effect", "income") do
		local card = cards[name]
		player.goods[card.subject] += card.amount
		tell("The %* of seat %* makes %* %*.", card.name, seat, card.amount, card.subject)
	end
	for _, name in buildings(seat, "effect", "refine") do
		local card = cards[name]
		if player.goods[card.subject] > 0 then
			player.goods[card.subject] -= 1
			player.points += card.amount
			count_for(seat, "refining_points", card.amount)
			tell("The %* of seat %* turns 1 %* into %* points.", card.name, seat, card.subject, card.amount)
		end
	end
end

-- What a building scores at the end of the game.
local function late_points(player: Player, seat: number, name: string): number
	local card = cards[name]
	if card.effect == "savings" then
		return card.amount * math.min(player.goods[card.subject], MOST_SAVINGS)
	elseif card.effect == "pair" then
		return if owns(seat, card.subject) then card.amount else 0
	elseif card.effect == "guild" then
		return card.amount * #buildings(seat, "kind", card.subject)
	end
	return 0
end

local function kinds_built(seat: number): { [string]: number }
	local built: { [string]: number } = { craft = 0, trade = 0, civic = 0 }
	for _, name in cards_in(TOWN[seat]) :: { string } do
		built[cards[name].kind] += 1
	end
	return built
end

local function goal_points(goal: string, built: { [string]: number }): number
	if goal == "variety" then
		return (2 * rules.goal_points + 1) * math.min(built.craft, built.trade, built.civic)
	end
	return rules.goal_points * built[goal]
end

-- Goals are left out until they are shown.
local function scores(state: State): { number }
	local points: { number } = {}
	for seat, player in state.players do
		points[seat] = player.points
	end
	return points
end

local function end_game(state: State): ()
	local coins: { number } = {}
	for seat, player in state.players do
		local from_buildings = 0
		for _, name in cards_in(TOWN[seat]) :: { string } do
			from_buildings += late_points(player, seat, name)
		end
		local goal: string = reveal(GOAL[seat])[1]
		local from_goal = goal_points(goal, kinds_built(seat))
		player.points += from_buildings + from_goal
		count_for(seat, "late_points", from_buildings)
		count_for(seat, "goal_points", from_goal)
		coins[seat] = player.goods.coin
		tell("Seat %* scores %* more for its buildings, and %* for its goal of %*.", seat, from_buildings, from_goal, goal)
	end
	tell("The scores are %*.", scores(state))
	win_highest(scores(state), coins)
end

local function turn(state: State, seat: number): ()
	place_worker(state, seat)
	for step = 1, seats do
		local next_seat = (seat + step - 1) % seats + 1
		if state.players[next_seat].workers > 0 then
			return end_turn(next_seat)
		end
	end

	for owner, player in state.players do
		run_buildings(player, owner)
	end
	if state.round == rules.rounds then
		return end_game(state)
	end
	end_turn(state.first)
	begin_round(state)
end

-- The buildings that a seat could put up. A profit is the points that one promises, less the worth of its cost.
type Projects = { [string]: { cost: Goods, profit: number } }

-- About how many points a good is worth. It is worth less as the time to spend it runs out.
local function good_worth(state: State): number
	return math.min(0.1 + 0.25 * (rules.rounds - state.round), 0.7)
end

-- About how many points a building would bring by the end of the game.
local function promise(view: View, name: string): number
	local state, seat, card = view.state, view.seat, cards[name]
	local rounds_left: number = rules.rounds - state.round
	local goal: string = cards_in(GOAL[seat])[1]
	local built = kinds_built(seat)
	local before = goal_points(goal, built)
	built[card.kind] += 1
	local worth: number = card.points + goal_points(goal, built) - before + late_points(state.players[seat], seat, name)
	if goal == "variety" and built[card.kind] == 1 and rounds_left > 0 then
		worth += 1
	end

	if card.effect == "income" or card.effect == "discount" then
		worth += 0.7 * card.amount * math.max(rounds_left - 0.5, 0)
	elseif card.effect == "extra" then
		worth += card.amount * rounds_left
	elseif card.effect == "worker" then
		worth += 1.5 * card.amount * rounds_left
	elseif card.effect == "refine" then
		worth += (card.amount - 0.5) * (rounds_left + 1)
	elseif card.effect == "savings" then
		worth += math.min(rounds_left, 2) - card.coin
	elseif card.effect == "pair" and not owns(seat, card.subject) and rounds_left > 0 then
		worth += card.amount / 3
	end
	for _, owned in cards_in(TOWN[seat]) :: { string } do
		local other = cards[owned]
		if (other.effect == "pair" and other.subject == name) or (other.effect == "guild" and other.subject == card.kind) then
			worth += other.amount
		end
	end
	return worth
end

local function projects_for(view: View): Projects
	local projects: Projects = {}
	for _, name in plans_for(view.seat) do
		local cost = price(view.seat, name)
		local profit = promise(view, name) - good_worth(view.state) * (cost.wood + cost.stone + cost.coin)
		projects[name] = { cost = cost, profit = profit }
	end
	return projects
end

-- The best profit that is in sight with some more goods. It counts for less with each good that is still lacking.
local function prospect(player: Player, projects: Projects, more: Goods): number
	local best = 0
	for _, project in projects do
		local lacking = 0
		for good, amount in project.cost do
			local lack = amount - player.goods[good] - more[good]
			lacking += if lack > 0 then 1 + lack / 2 else 0
		end
		best = math.max(best, project.profit * 0.8 ^ lacking)
	end
	return best
end

local function rate_space(view: View, projects: Projects, name: string): number
	local state, seat = view.state, view.seat
	local player = state.players[seat]
	local kind = if name == "odd_jobs" then "odd_jobs" else SPACES[name].kind
	if kind == "build" then
		local best = 0
		for _, building in affordable(state, seat) do
			best = math.max(best, projects[building].profit)
		end
		return best
	end

	local coin_points = bonus(seat, "savings", "coin")
	if kind == "feast" then
		return rules.feast_points - FEAST_COST * math.max(good_worth(state), coin_points)
	end
	local brought = yield_of(state, seat, name)
	local rating = coin_points * brought.coin / 2
	if state.round < rules.rounds or player.workers > 1 then
		rating += prospect(player, projects, brought) - prospect(player, projects, { wood = 0, stone = 0, coin = 0 })
		for good, amount in brought do
			-- A good of which it has plenty is worth less.
			rating += good_worth(state) * amount * (if player.goods[good] >= 4 then 0.5 else 1)
		end
	end
	if kind == "hall" and state.round < rules.rounds then
		rating += 0.2 + 0.4 * ((seat - state.first) % seats)
	end
	return rating
end

local function planner(view: View, names: { string }): string
	local projects = projects_for(view)
	local best, best_rating = names[1], -math.huge
	for _, name in names do
		local rating = if view.question == "building" then projects[name].profit else rate_space(view, projects, name)
		if rating > best_rating then
			best, best_rating = name, rating
		end
	end
	return best
end

return {
	about = "Send workers for goods before your rivals do, and build the finest town",
	seats = { min = 2, max = 4, default = 3 },
	options = {
		rounds = { default = 6, min = 1, max = 10, about = "Rounds in a game" },
		workers = { default = 3, min = 1, max = 5, about = "Workers that each player starts with" },
		late_coins = { default = 0, min = 0, max = 3, about = "Coins that each seat starts with beyond those of the seat before it" },
		goal_points = { default = 2, min = 0, max = 6, about = "Points for each building of the kind that a goal names" },
		feast_points = { default = 2, min = 0, max = 6, about = "Points for a feast" },
	},
	cards = { file = "worker-placement.csv", price = "coin", currency = "coin" },
	events = {
		built = "Buildings put up",
		feast = "Feasts held",
		odd_job = "Odd jobs done",
		building_points = "Points printed on buildings",
		feast_points = "Points from feasts",
		refining_points = "Points from refined goods",
		late_points = "Points from buildings at the end",
		goal_points = "Points from goals",
	},
	assumptions = { "There is one copy fewer of each building than there are players.", "A worker may go to build or feast only if its player can pay." },
	setup = setup,
	turn = turn,
	scores = scores,
	strategies = {
		{ name = "planner", about = "Gathers goods for the building that promises it the most points", choose = planner },
	},
}
