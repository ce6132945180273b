--!strict
-- Liar's Dice for two, played for one round.
--
-- Each rolls under a cup. In turn they bid that the two cups hold at least so many dice of one face.
-- A bid must name more dice than the last, or as many of a higher face. The top face is wild. In place
-- of a bid you may call "liar": the cups are lifted, and whoever was wrong pays the other a chip.

-- The last bid. Before the first, both numbers are 0.
type State = { dice: number, face: number }
type View = { seat: number, state: State }

local CUP = { "cup1", "cup2" }

local function setup(): State
	for seat = 1, 2 do
		new_pile(CUP[seat], seat)
		roll_into(CUP[seat], rules.sides, rules.dice)
		tell_only(seat, "Seat %* rolls %*.", seat, cards_in(CUP[seat]))
	end
	return { dice = 0, face = 0 }
end

local function is_wild(face: number): boolean
	return rules.wild and face == rules.sides
end

local function showing(face: number, cup: string): number
	local found = 0
	for _, die in cards_in(cup) do
		if die == face or is_wild(die) then
			found += 1
		end
	end
	return found
end

local function lift_cups(state: State, caller: number): ()
	tell("Seat %* calls liar.", caller)
	reveal(CUP[1])
	reveal(CUP[2])
	local is_true = showing(state.face, CUP[1]) + showing(state.face, CUP[2]) >= state.dice
	if not is_true then
		count("caught")
	end
	tell("The bid was %*.", is_true)
	local winner = if is_true then 3 - caller else caller
	pay(if winner == 1 then { 1, -1 } else { -1, 1 })
end

local function turn(state: State, seat: number): ()
	local moves: { any } = if state.dice > 0 then { "liar" } else {}
	for dice = math.max(state.dice, 1), 2 * rules.dice do
		for face = 1, rules.sides do
			if dice > state.dice or face > state.face then
				table.insert(moves, { dice, face })
			end
		end
	end

	local move = ask(seat, "bid", moves)
	if move == "liar" then
		return lift_cups(state, seat)
	end
	count("bid")
	state.dice, state.face = move[1], move[2]
	tell("Seat %* bids at least %* showing a %*.", seat, state.dice, state.face)
end

-- How many dice of a face a seat expects to be left over, once a bid is met.
local function margin(seat: number, dice: number, face: number): number
	local faces_that_count = if rules.wild and not is_wild(face) then 2 else 1
	return showing(face, CUP[seat]) + rules.dice * faces_that_count / rules.sides - dice
end

local function honest(view: View, moves: { any }): any
	local best: any = "liar"
	-- Calling is as safe as the last bid is unsafe.
	local best_margin = if view.state.dice > 0 then -1 - margin(view.seat, view.state.dice, view.state.face) else -math.huge
	for _, move in moves do
		if move ~= "liar" and margin(view.seat, move[1], move[2]) > best_margin then
			best, best_margin = move, margin(view.seat, move[1], move[2])
		end
	end
	return best
end

return {
	about = "Bid on the dice under both cups, or call the last bid a lie",
	seats = 2,
	options = {
		dice = { default = 1, min = 1, max = 5, about = "Dice under each cup" },
		sides = { default = 6, min = 2, max = 12, about = "Faces of a die" },
		wild = { default = true, about = "Whether the top face counts as any face" },
	},
	events = { bid = "Bids", caught = "False bids called" },
	setup = setup,
	turn = turn,
	strategies = {
		{ name = "honest", about = "Makes the safest bid, or calls if that looks safer", choose = honest },
	},
}
