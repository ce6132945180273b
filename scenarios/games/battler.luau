--!strict
-- A deck battler for one player. The cards are in battler.csv.
--
-- Beat five enemies in a row, on one store of health. In each turn the enemy shows what it intends, and
-- you draw five cards and play as many as your energy pays for. Then the enemy does as it showed. Block
-- soaks up damage until its owner's next turn, and might adds to every hit. A card that is marked `once`
-- is set aside for the rest of the fight. After a fight, you rest and may add one of three cards to your deck.

-- An enemy strikes `hits` times for `damage`, and then gains `block` and `might`.
type Intent = { damage: number, hits: number, block: number, might: number }
type Enemy = { name: string, health: number, intents: { Intent } }
-- `armour` is block that comes anew in each turn. `poison` is health that is lost in each turn.
type Fighter = { health: number, block: number, might: number, armour: number, poison: number }
type State = { fight: number, beaten: number, energy: number, hero: Fighter, enemy: Fighter, intent: Intent }
type View = { state: State, question: string }

local function intent(damage: number, hits: number, block: number, might: number): Intent
	return { damage = damage, hits = hits, block = block, might = might }
end

-- In each turn, one of the enemy's intents is drawn by lot.
local ENEMIES: { Enemy } = {
	{ name = "rat", health = 22, intents = { intent(5, 1, 0, 1), intent(3, 2, 0, 0) } },
	{ name = "bandit", health = 30, intents = { intent(9, 1, 0, 0), intent(5, 1, 4, 1), intent(0, 0, 4, 3) } },
	{ name = "wolf", health = 36, intents = { intent(4, 2, 0, 1), intent(10, 1, 0, 0), intent(0, 0, 0, 2) } },
	{ name = "troll", health = 46, intents = { intent(14, 1, 0, 0), intent(7, 1, 0, 2), intent(4, 1, 6, 2) } },
	{ name = "dragon", health = 60, intents = { intent(12, 1, 0, 2), intent(4, 2, 0, 2), intent(6, 1, 6, 2) } },
}

local function fighter(health: number): Fighter
	return { health = health, block = 0, might = 0, armour = 0, poison = 0 }
end

local function begin_fight(state: State): ()
	state.fight += 1
	state.hero = fighter(state.hero.health)
	state.enemy = fighter(math.ceil(ENEMIES[state.fight].health * rules.toughness / 100))
	tell("Fight %* is against the %*, which has %* health.", state.fight, ENEMIES[state.fight].name, state.enemy.health)
end

local function setup(): State
	new_pile("deck", "nobody")
	new_pile("rewards", "nobody")
	for _, pile in { "hand", "played", "discards", "aside", "offer" } do
		new_pile(pile, "all")
	end
	for _, name in card_names do
		if cards[name].start > 0 then
			add("deck", name, cards[name].start)
		else
			add("rewards", name)
		end
	end
	local state: State = {
		fight = 0,
		beaten = 0,
		energy = 0,
		hero = fighter(rules.health),
		enemy = fighter(0),
		intent = intent(0, 0, 0, 0),
	}
	begin_fight(state)
	return state
end

local function strike(attacker: Fighter, defender: Fighter, damage: number, hits: number): ()
	local total = (damage + attacker.might) * hits
	local blocked = math.min(total, defender.block)
	defender.block -= blocked
	defender.health = math.max(defender.health - (total - blocked), 0)
end

local function heal(hero: Fighter, amount: number): ()
	hero.health = math.min(hero.health + amount, rules.health)
end

local function play_card(state: State, name: string): ()
	local card, hero, enemy = cards[name], state.hero, state.enemy
	move_card(name, "hand", if card.once then "aside" else "played")
	state.energy += card.refund - card.energy
	strike(hero, enemy, card.damage, card.hits)
	hero.block += card.block + card.armour
	hero.armour += card.armour
	hero.might += card.might
	enemy.poison += card.poison
	heal(hero, card.heals)
	deal("deck", "hand", card.draws, "discards")
	count("played")
	tell("Seat 1 plays %*, and has %* block. The enemy has %* health.", card.name, hero.block, enemy.health)
end

local function play_cards(state: State): ()
	while state.enemy.health > 0 do
		local moves: { string } = { "end turn" }
		for _, name in kinds_in("hand") :: { string } do
			if cards[name].energy <= state.energy then
				table.insert(moves, name)
			end
		end
		local move: string = if #moves > 1 then ask(1, "play", moves) else "end turn"
		if move == "end turn" then
			return
		end
		play_card(state, move)
	end
end

local function enemy_moves(state: State): ()
	local enemy, name = state.enemy, ENEMIES[state.fight].name
	if enemy.poison > 0 then
		enemy.health = math.max(enemy.health - enemy.poison, 0)
		tell("Poison leaves the %* with %* health.", name, enemy.health)
	end
	if enemy.health > 0 then
		local before = state.hero.health
		strike(enemy, state.hero, state.intent.damage, state.intent.hits)
		enemy.block = state.intent.block
		enemy.might += state.intent.might
		count("wound", before - state.hero.health)
		tell("The %* moves, and leaves seat 1 with %* health.", name, state.hero.health)
	end
end

-- The cards that are not taken may be offered again.
local function take_reward(): ()
	deal("rewards", "offer", rules.offers)
	local moves: { string } = kinds_in("offer")
	table.insert(moves, "none")
	local name: string = ask(1, "reward", moves)
	if name ~= "none" then
		move_card(name, "offer", "deck")
		count("reward")
		tell("Seat 1 adds %* to its deck.", cards[name].name)
	end
	move_all("offer", "rewards")
end

-- The damage that the enemy is about to do, before any block.
local function threat(state: State): number
	return (state.intent.damage + state.enemy.might) * state.intent.hits
end

-- One turn is the player's cards and the enemy's answer.
local function turn(state: State): ()
	local name = ENEMIES[state.fight].name
	state.intent = table.clone(pick(ENEMIES[state.fight].intents))
	state.energy = rules.energy
	state.hero.block = state.hero.armour
	deal("deck", "hand", rules.hand, "discards")
	tell("The %* intends %* damage, %* block and %* might.", name, threat(state), state.intent.block, state.intent.might)
	tell("Seat 1 draws %*.", cards_in("hand"))

	play_cards(state)
	move_all("hand", "discards")
	move_all("played", "discards")
	if state.enemy.health > 0 then
		enemy_moves(state)
	end
	if state.hero.health == 0 then
		return lose()
	elseif state.enemy.health > 0 then
		return
	end

	state.beaten += 1
	count("beaten")
	tell("The %* is beaten.", name)
	if state.beaten == #ENEMIES then
		return win(1)
	end
	move_all("discards", "deck")
	move_all("aside", "deck")
	heal(state.hero, rules.rest)
	tell("Seat 1 rests, and has %* health.", state.hero.health)
	take_reward()
	begin_fight(state)
end

-- What some cards are worth if they are played in this turn, counted in health.
local function rate_plan(state: State, plan: { string }): number
	local hero, enemy = state.hero, state.enemy
	local turns_left = enemy.health / 12
	local damage, block, might, poison, worth = 0, hero.block, hero.might, enemy.poison, 0
	for _, name in plan do
		might += cards[name].might
	end
	for _, name in plan do
		local card = cards[name]
		damage += (card.damage + might) * card.hits
		block += card.block + card.armour
		poison += card.poison
		worth += turns_left * (1.5 * card.might + 0.8 * card.armour + 0.8 * card.poison)
		worth += card.draws + math.min(card.heals, rules.health - hero.health)
	end
	damage = math.max(damage - enemy.block, 0)
	if damage + poison >= enemy.health then
		return 1000 + worth
	end
	local wound = math.max(threat(state) - block, 0)
	return worth + 0.75 * damage - wound - (if wound >= hero.health then 100 else 0)
end

-- The best of all sets of cards that the energy pays for.
local function best_plan(state: State): { string }
	local plans: { { string } } = { {} }
	local costs: { number } = { 0 }
	local best: { string } = {}
	local best_rating = rate_plan(state, best)
	for _, name in cards_in("hand") :: { string } do
		for place = 1, #plans do
			local cost: number = costs[place] + cards[name].energy
			if cost <= state.energy then
				local plan = table.clone(plans[place])
				table.insert(plan, name)
				table.insert(plans, plan)
				table.insert(costs, cost)
				local rating = rate_plan(state, plan)
				if rating > best_rating then
					best, best_rating = plan, rating
				end
			end
		end
	end
	return best
end

-- What a card does in a usual turn, beyond what a starting card would do with the same energy.
local function rate_reward(name: string): number
	local card = cards[name]
	local at_once: number = card.damage * card.hits + 0.8 * card.block + card.heals + 1.5 * card.draws + 2 * card.refund
	local later: number = 5 * card.might + 4 * card.armour + 4 * card.poison
	return at_once + later - 4 * card.energy
end

local function tactician(view: View, moves: { string }): string
	if view.question == "reward" then
		local best, best_rating = "none", 0
		for _, name in moves do
			if name ~= "none" and rate_reward(name) > best_rating then
				best, best_rating = name, rate_reward(name)
			end
		end
		return best
	end

	-- Free cards come first, as they may change the plan. Might comes before the hits that it adds to.
	for _, name in moves do
		if name ~= "end turn" and cards[name].energy == 0 then
			return name
		end
	end
	local plan = best_plan(view.state)
	for _, name in plan do
		if cards[name].might > 0 or cards[name].heals > 0 then
			return name
		end
	end
	return if #plan > 0 then plan[1] else "end turn"
end

return {
	about = "Fight five enemies with a deck that grows after each",
	seats = 1,
	options = {
		health = { default = 60, min = 1, max = 100, about = "Health at the start, and the most that the player can have" },
		energy = { default = 3, min = 1, max = 5, about = "Energy in each turn" },
		hand = { default = 5, min = 3, max = 7, about = "Cards drawn in each turn" },
		rest = { default = 6, min = 0, max = 40, about = "Health regained after a fight" },
		offers = { default = 3, min = 1, max = 5, about = "Cards from which a reward is chosen" },
		toughness = { default = 100, min = 50, max = 200, about = "The enemies' health, as a percentage of the usual" },
	},
	cards = "battler.csv",
	events = { played = "Cards played", wound = "Health lost", beaten = "Enemies beaten", reward = "Rewards taken" },
	assumptions = { "A turn ends by itself when no card in the hand can be paid for." },
	setup = setup,
	turn = turn,
	scores = function(state: State): { number }
		return { state.beaten }
	end,
	strategies = {
		{ name = "tactician", about = "Plays the set of cards that does most for this turn and this fight", choose = tactician },
	},
}
