--!strict
-- A duel of four unlike factions, loosely modelled on Dice Throne. Their numbers are in duel.csv.
--
-- On your turn, gain one energy and strike with your faction's dice. Before you roll, you may spend
-- energy on your faction's power. Your rival sees the roll, and may spend one energy to block part of
-- it. A blow always does at least 1 damage. Whoever runs out of health loses.

type Fighter = { health: number, energy: number, venom: number, shell: number }
-- `blow` is the damage that is about to land.
type State = { fighters: { Fighter }, blow: number }
type View = { seat: number, state: State, question: string }

local function setup(): State
	local fighters = {}
	for seat = 1, 2 do
		local energy = if seat == 2 then rules.second_energy else 0
		fighters[seat] = { health = factions[faction(seat)].health, energy = energy, venom = 0, shell = 0 }
	end
	tell("The %* face the %*.", faction(1), faction(2))
	return { fighters = fighters, blow = 0 }
end

local function hurt(state: State, seat: number, damage: number): boolean
	local fighter = state.fighters[seat]
	fighter.health = math.max(fighter.health - damage, 0)
	tell("The %* lose %* health, and have %* left.", faction(seat), damage, fighter.health)
	return fighter.health == 0
end

local function turn(state: State, seat: number): ()
	local rival = 3 - seat
	local attacker, defender = state.fighters[seat], state.fighters[rival]
	local name = faction(seat)
	local numbers = factions[name]

	if attacker.venom > 0 then
		tell("The venom works.")
		if hurt(state, seat, attacker.venom) then
			return win(rival)
		end
	end
	attacker.energy = math.min(attacker.energy + 1, rules.max_energy)

	local bonus, can_be_blocked = 0, true
	if attacker.energy >= numbers.effort and ask(seat, "attack", { "strike", "power" }) == "power" then
		attacker.energy -= numbers.effort
		count("power")
		tell("The %* use their power.", name)
		if name == "bears" then
			bonus = numbers.power
		elseif name == "owls" then
			bonus, can_be_blocked = numbers.power, false
		elseif name == "vipers" then
			defender.venom += numbers.power
		elseif name == "crabs" then
			attacker.shell += numbers.power
		end
	end

	state.blow = math.max(roll(numbers.sides, numbers.dice) + bonus - defender.shell, 1)
	tell("The %* strike for %*.", name, state.blow)
	if can_be_blocked and defender.energy > 0 and ask(rival, "defend", { "take it", "block" }) == "block" then
		defender.energy -= 1
		state.blow = math.max(state.blow - factions[faction(rival)].block, 1)
		count("block")
		tell("The %* block.", faction(rival))
	end
	local has_fallen = hurt(state, rival, state.blow)
	state.blow = 0
	if has_fallen then
		win(seat)
	end
end

local function fierce(view: View, _moves: { string }, me: { guard: number }): string
	if view.question == "attack" then
		return "power"
	end
	local health_after = view.state.fighters[view.seat].health - view.state.blow
	return if health_after < me.guard and view.state.blow > 1 then "block" else "take it"
end

return {
	about = "Trade blows, and spend energy on your faction's power or on blocks",
	seats = 2,
	factions = "duel.csv",
	options = {
		second_energy = { default = 1, min = 0, max = 3, about = "Energy that the second seat starts with" },
		max_energy = { default = 4, min = 3, max = 10, about = "Energy that a fighter can store" },
	},
	events = { power = "Powers used", block = "Blows blocked" },
	setup = setup,
	turn = turn,
	scores = function(state: State): { number }
		return { state.fighters[1].health, state.fighters[2].health }
	end,
	strategies = {
		{
			name = "fierce",
			about = "Uses its power whenever it can, and blocks only when it is low",
			parameters = { guard = { default = 5, min = 0, max = 100, about = "It blocks a blow that would leave it less health than this" } },
			choose = fierce,
		},
	},
}
