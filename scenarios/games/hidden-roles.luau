--!strict
-- A game of hidden roles, modelled on The Resistance.
--
-- A ship's company hides a few mutineers, who know each other. In turn, each player names a crew for
-- the next voyage, and all vote on it at once. A crew that gets a majority sails, and each mutineer
-- aboard may secretly sabotage it. The loyal win with three safe voyages. The mutineers win with three
-- wrecks, or if five crews in a row are voted down.

type Voyage = { crew: { number }, sabotages: number }
type State = { crew: { number }, voyages: { Voyage }, safe: number, wrecks: number, refusals: number }
type View = { seat: number, state: State, question: string }

-- By the number of players: the mutineers, and the size of each voyage's crew.
local MUTINEERS = { [5] = 2, [6] = 2, [7] = 3, [8] = 3, [9] = 3, [10] = 4 }
local CREWS = {
	[5] = { 2, 3, 2, 3, 3 },
	[6] = { 2, 3, 4, 3, 4 },
	[7] = { 2, 3, 3, 4, 4 },
	[8] = { 3, 4, 4, 5, 5 },
	[9] = { 3, 4, 4, 5, 5 },
	[10] = { 3, 4, 4, 5, 5 },
}
local VOTES = { "yes", "no" }

local function setup(): State
	local mutineers_left = MUTINEERS[seats]
	for seat = 1, seats do
		if roll(seats - seat + 1) <= mutineers_left then
			mutineers_left -= 1
			join(seat, "mutineers", if rules.mutineers_meet then "team" else "self")
		else
			join(seat, "loyal", "self")
		end
		tell_only(seat, "Seat %* is one of the %*.", seat, team(seat))
	end
	return { crew = {}, voyages = {}, safe = 0, wrecks = 0, refusals = 0 }
end

local function sabotages_to_wreck(state: State): number
	local is_fourth = #state.voyages == 3
	return if is_fourth and seats >= 7 then 2 else 1
end

local function name_crew(state: State, captain: number): ()
	state.crew = {}
	for _ = 1, CREWS[seats][#state.voyages + 1] do
		local ashore = {}
		for seat = 1, seats do
			if not table.find(state.crew, seat) then
				table.insert(ashore, seat)
			end
		end
		local recruit = ask(captain, "recruit", ashore)
		table.insert(state.crew, recruit)
		tell("Seat %* recruits seat %* for voyage %*.", captain, recruit, #state.voyages + 1)
	end
	table.sort(state.crew)
end

local function is_approved(): boolean
	local in_favour = {}
	for seat, vote in ask_all("vote", table.create(seats, VOTES)) do
		if vote == "yes" then
			table.insert(in_favour, seat)
		end
	end
	tell("In favour: %*.", if #in_favour > 0 then in_favour else "nobody")
	return #in_favour > seats / 2
end

local function sail(state: State): ()
	-- Only the number of sabotages is made public.
	local sabotages = 0
	for _, seat in state.crew do
		local deed = ask_secretly(seat, "deed", if team(seat) == "loyal" then { "work" } else { "work", "sabotage" })
		tell_only(seat, "Seat %* chooses to %*.", seat, deed)
		sabotages += if deed == "sabotage" then 1 else 0
	end
	if sabotages >= sabotages_to_wreck(state) then
		count("wreck")
		state.wrecks += 1
		tell("The ship is wrecked. Sabotages: %*.", sabotages)
	else
		state.safe += 1
		tell("The ship comes home. Sabotages: %*.", sabotages)
	end
	table.insert(state.voyages, { crew = table.clone(state.crew), sabotages = sabotages })
end

local function turn(state: State, seat: number): ()
	name_crew(state, seat)
	if is_approved() then
		state.refusals = 0
		sail(state)
	else
		count("refusal")
		state.refusals += 1
		tell("The crew is voted down.")
	end

	if state.wrecks == rules.voyages or state.refusals == rules.refusals then
		win_team("mutineers")
	elseif state.safe == rules.voyages then
		win_team("loyal")
	end
end

-- A seat's part of the sabotages on its voyages, as a loyal judge would share them out.
local function suspicion(state: State, judge: number, seat: number): number
	local blame = 0
	for _, voyage in state.voyages do
		if seat ~= judge and table.find(voyage.crew, seat) then
			blame += voyage.sabotages / (#voyage.crew - (if table.find(voyage.crew, judge) then 1 else 0))
		end
	end
	return blame
end

-- Itself, and then the least suspected.
local function recruit(view: View, ashore: { number }): number
	if table.find(ashore, view.seat) then
		return view.seat
	end
	local least = math.huge
	local trusted: { number } = {}
	for _, seat in ashore do
		least = math.min(least, suspicion(view.state, view.seat, seat))
	end
	for _, seat in ashore do
		if suspicion(view.state, view.seat, seat) == least then
			table.insert(trusted, seat)
		end
	end
	return pick(trusted)
end

-- Whether nobody else ashore is less suspected than somebody aboard.
local function trusts_crew(view: View): boolean
	local worst_aboard, best_ashore = 0, math.huge
	for seat = 1, seats do
		local blame = suspicion(view.state, view.seat, seat)
		if table.find(view.state.crew, seat) then
			worst_aboard = math.max(worst_aboard, blame)
		elseif seat ~= view.seat then
			best_ashore = math.min(best_ashore, blame)
		end
	end
	return worst_aboard <= best_ashore
end

local function wary(view: View, moves: { any }): Move
	local state = view.state
	if view.question == "recruit" then
		return recruit(view, moves)
	elseif team(view.seat) == "loyal" then
		local is_last_chance = state.refusals == rules.refusals - 1
		return if view.question == "deed" then "work" elseif is_last_chance or trusts_crew(view) then "yes" else "no"
	end

	local mutineers = {}
	for _, seat in state.crew do
		if team(seat) == "mutineers" then
			table.insert(mutineers, seat)
		end
	end
	if view.question == "vote" then
		return if #mutineers >= sabotages_to_wreck(state) then "yes" else "no"
	end
	-- No more of them sabotage than it takes.
	return if (table.find(mutineers, view.seat) :: number) <= sabotages_to_wreck(state) then "sabotage" else "work"
end

return {
	about = "Vote on crews, while hidden mutineers try to wreck the voyages",
	seats = { min = 5, max = 10 },
	teams = { "loyal", "mutineers" },
	options = {
		voyages = { default = 3, min = 1, max = 3, about = "Safe voyages, or wrecks, that win" },
		refusals = { default = 5, min = 1, max = 10, about = "Crews voted down in a row that give the mutineers the game" },
		mutineers_meet = { default = true, about = "Whether the mutineers know each other" },
	},
	events = { refusal = "Crews voted down", wreck = "Voyages wrecked" },
	assumptions = { "Nobody talks: players learn only from crews, votes and wrecks." },
	setup = setup,
	turn = turn,
	strategies = {
		{ name = "wary", about = "Shuns those who sailed on wrecks. As a mutineer it wrecks what it can", choose = wary },
	},
}
