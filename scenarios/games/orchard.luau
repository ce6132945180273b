--!strict
-- A co-operative game for small children, modelled on First Orchard.
--
-- Four trees bear four fruit each. The die has a face for each tree, a basket and a raven. Pick a
-- fruit from the tree that you roll, if it has any, or from any tree on a basket. On a raven, the bird
-- hops closer. All win if the trees are bare before its fifth hop.

type State = { fruit: { [string]: number }, hops: number, die: string? }
type View = { state: State }

local TREES = { "apple", "cherry", "pear", "plum" }
local DIE = { "apple", "cherry", "pear", "plum", "basket", "raven" }

local function setup(): State
	local fruit = {}
	for _, tree in TREES do
		fruit[tree] = rules.fruit
	end
	return { fruit = fruit, hops = 0 }
end

local function trees_with_fruit(state: State): { string }
	local trees = {}
	for _, tree in TREES do
		if state.fruit[tree] > 0 then
			table.insert(trees, tree)
		end
	end
	return trees
end

local function pick_fruit(state: State, tree: string): ()
	if state.fruit[tree] == 0 then
		count("bare")
		return tell("That tree is bare.")
	end
	state.fruit[tree] -= 1
	tell("One %* is picked, which leaves %*.", tree, state.fruit[tree])
end

local function turn(state: State, seat: number): ()
	local face = pick(DIE)
	state.die = face
	tell("Seat %* rolls the %*.", seat, face)
	if face == "raven" then
		state.hops += 1
		tell("It makes hop %* of %*.", state.hops, rules.hops)
	elseif face == "basket" then
		count("basket")
		pick_fruit(state, ask(seat, "pick", trees_with_fruit(state)))
	else
		pick_fruit(state, face)
	end
	state.die = nil

	if state.hops == rules.hops then
		lose()
	elseif #trees_with_fruit(state) == 0 then
		win()
	end
end

local function fullest(view: View, trees: { string }): string
	local best = trees[1]
	for _, tree in trees do
		if view.state.fruit[tree] > view.state.fruit[best] then
			best = tree
		end
	end
	return best
end

return {
	about = "Pick all the fruit together before the raven arrives",
	seats = { min = 1, max = 4, default = 2 },
	cooperative = true,
	options = {
		fruit = { default = 4, min = 1, max = 10, about = "Fruit on each tree" },
		hops = { default = 5, min = 1, max = 12, readings = { 6 }, about = "The raven's hop that loses the game" },
	},
	events = { basket = "Baskets rolled", bare = "Rolls of a bare tree" },
	setup = setup,
	turn = turn,
	strategies = { { name = "fullest", about = "Picks from the tree with the most fruit", choose = fullest } },
}
