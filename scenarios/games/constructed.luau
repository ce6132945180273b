--!strict
-- A duel between decks that the players build. The cards are in constructed.csv, and four decks in constructed-decks.txt.
--
-- A deck has 20 cards of at most two colours, beside neutral ones. On your turn, gain a mana for good, draw a card, and
-- play as many cards as your mana pays for. A creature goes into one of your empty lanes. Then each creature that has
-- been there since your turn began attacks: it trades blows with the creature across from it, or else hits your rival.
-- Wounds last. Whoever runs out of life loses, and each card that you cannot draw costs you 2 life.
--
-- A card's `effect` happens when it is played, by its `amount`. A creature may have a trait: `haste` attacks at once,
-- `flying` is blocked only by flying, `venom` kills whatever it wounds, `drain` heals you by its attack, and `spark`
-- hits your rival by its amount whenever you play a spell.

-- An empty lane has a creature with no health.
type Creature = { attack: number, health: number, trait: string, spark: number, is_ready: boolean }
type Player = { life: number, mana: number, lanes: { Creature } }
-- `unspent` is the mana left in this turn, and `playing` is the card whose lane is being chosen.
type State = { players: { Player }, unspent: number, playing: string }
type View = { seat: number, state: State, question: string }

local LANES = 4

local function nobody(): Creature
	return { attack = 0, health = 0, trait = "", spark = 0, is_ready = false }
end

local function draw_cards(state: State, seat: number, number: number): ()
	for _ = 1, number do
		if not deal("deck" .. seat, "hand" .. seat) then
			state.players[seat].life -= 2
			tell("Seat %* has no card to draw, and loses 2 life.", seat)
		end
	end
end

local function setup(): State
	local state: State = { players = {}, unspent = 0, playing = "" }
	new_pile("played", "all")
	for seat = 1, 2 do
		new_pile("deck" .. seat, "nobody")
		new_pile("hand" .. seat, seat)
		for _, card in decklist(seat) do
			add("deck" .. seat, card)
		end
		state.players[seat] = { life = rules.life, mana = 0, lanes = {} }
		for lane = 1, LANES do
			state.players[seat].lanes[lane] = nobody()
		end
		draw_cards(state, seat, if seat == 1 then 3 else 3 + rules.second_cards)
	end
	return state
end

local function lanes_of(player: Player, are_filled: boolean): { number }
	local lanes = {}
	for lane, creature in player.lanes do
		if (creature.health > 0) == are_filled then
			table.insert(lanes, lane)
		end
	end
	return lanes
end

local function wound(player: Player, lane: number, damage: number, is_venom: boolean): ()
	local creature = player.lanes[lane]
	creature.health -= damage
	if creature.health <= 0 or (is_venom and damage > 0) then
		player.lanes[lane] = nobody()
	end
end

local function take_effect(state: State, seat: number, effect: string, amount: number): ()
	local player, rival = state.players[seat], state.players[3 - seat]
	if effect == "blast" then
		rival.life -= amount
	elseif effect == "heal" then
		player.life += amount
	elseif effect == "draw" then
		draw_cards(state, seat, amount)
	elseif effect == "ramp" then
		player.mana = math.min(player.mana + amount, rules.max_mana)
	elseif effect == "bolt" and #lanes_of(rival, true) > 0 then
		wound(rival, ask(seat, "target", lanes_of(rival, true)), amount, false)
	elseif effect == "sweep" then
		for _, lane in lanes_of(rival, true) do
			wound(rival, lane, amount, false)
		end
	elseif effect == "rally" then
		for _, lane in lanes_of(player, true) do
			player.lanes[lane].attack += amount
		end
	elseif effect == "grow" and #lanes_of(player, true) > 0 then
		local creature = player.lanes[ask(seat, "grow", lanes_of(player, true))]
		creature.attack += amount
		creature.health += amount
	end
end

local function play_card(state: State, seat: number, name: string): ()
	local card, player = cards[name], state.players[seat]
	move_card(name, "hand" .. seat, "played")
	state.unspent -= card.cost
	state.playing = name
	tell("Seat %* plays %*.", seat, name)
	if card.type == "creature" then
		local spark = if card.trait == "spark" then card.amount else 0
		local lane = ask(seat, "lane", lanes_of(player, false))
		player.lanes[lane] = { attack = card.attack, health = card.health, trait = card.trait, spark = spark, is_ready = card.trait == "haste" }
	else
		for _, creature in player.lanes do
			state.players[3 - seat].life -= creature.spark
		end
	end
	take_effect(state, seat, card.effect, card.amount)
	state.playing = ""
end

local function attack(player: Player, rival: Player, lane: number): ()
	local attacker, blocker = player.lanes[lane], rival.lanes[lane]
	if attacker.trait == "drain" then
		player.life += attacker.attack
	end
	if blocker.health == 0 or (attacker.trait == "flying" and blocker.trait ~= "flying") then
		rival.life -= attacker.attack
	else
		wound(rival, lane, attacker.attack, attacker.trait == "venom")
		wound(player, lane, blocker.attack, blocker.trait == "venom")
	end
end

local function turn(state: State, seat: number): ()
	local player, rival = state.players[seat], state.players[3 - seat]
	player.mana = math.min(player.mana + 1, rules.max_mana)
	state.unspent = player.mana
	draw_cards(state, seat, 1)
	while player.life > 0 and rival.life > 0 do
		local moves, has_room = { "done" }, #lanes_of(player, false) > 0
		for _, name in kinds_in("hand" .. seat) :: { string } do
			if cards[name].cost <= state.unspent and (has_room or cards[name].type == "spell") then
				table.insert(moves, name)
			end
		end
		local move = if #moves > 1 then ask(seat, "play", moves) else "done"
		if move == "done" then
			break
		end
		play_card(state, seat, move)
	end
	state.unspent = 0
	if player.life <= 0 then
		return win(3 - seat)
	end

	for lane, creature in player.lanes do
		if creature.is_ready then
			attack(player, rival, lane)
		end
		creature.is_ready = creature.health > 0
	end
	tell("Seat %* has %* life, and seat %* has %*.", seat, player.life, 3 - seat, rival.life)
	if rival.life <= 0 then
		win(seat)
	end
end

-- It plays its dearest card that would do something. A creature blocks the hardest hitter that it kills or survives.
local function dearest(view: View, moves: { any }): any
	local player, rival = view.state.players[view.seat], view.state.players[3 - view.seat]
	local function merit(move: any): number
		if view.question == "play" then
			if move == "done" then
				return 0
			end
			local card = cards[move]
			local needs = if card.effect == "bolt" or card.effect == "sweep" then rival else player
			local is_aimed = card.type == "spell" and table.find({ "bolt", "sweep", "rally", "grow" }, card.effect :: string)
			return if is_aimed and #lanes_of(needs, true) == 0 then -1 else card.cost + 1
		end
		local card, across = cards[view.state.playing], rival.lanes[move]
		if view.question == "target" then
			return across.attack + if across.health <= card.amount then 10 else 0
		elseif view.question == "grow" or across.health == 0 then
			return player.lanes[move].health
		end
		return if card.attack >= across.health or card.health > across.attack then across.attack else -1
	end
	local best = moves[1]
	for _, move in moves do
		best = if merit(move) > merit(best) then move else best
	end
	return best
end

local function legal(list: { string }): (boolean, string?)
	local colours = {}
	for _, name in list do
		local colour = cards[name].colour
		if colour ~= "neutral" and not table.find(colours, colour) then
			table.insert(colours, colour)
		end
	end
	return #colours <= rules.colours, `it has {#colours} colours`
end

return {
	title = "Constructed Duel",
	about = "Build a deck of creatures and spells, and fight over four lanes",
	seats = 2,
	cards = "constructed.csv",
	decks = { size = 20, copies = 2, lists = "constructed-decks.txt", legal = legal },
	options = {
		life = { default = 20, min = 1, max = 60, about = "Life that each player starts with" },
		max_mana = { default = 8, min = 1, max = 20, about = "The most mana that a player can have" },
		second_cards = { default = 1, min = 0, max = 3, about = "Further cards that the second seat starts with" },
		colours = { default = 2, min = 2, max = 4, about = "The most colours in a deck" },
	},
	setup = setup,
	turn = turn,
	scores = function(state: State): { number }
		return { state.players[1].life, state.players[2].life }
	end,
	strategies = { { name = "dearest", about = "Plays its dearest card that would do something", choose = dearest } },
}
