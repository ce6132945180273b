--!strict
-- An area-control game on an island of ten regions.
--
-- On your turn, two regions are drawn by lot. Land three cubes in one of them, or two in any other region.
-- Then you may march one or two cubes from one region to a neighbour. After three turns each, the season
-- ends: in each region the most cubes score its value, and the next most score half. In each season one
-- region, drawn by lot, has a fair and is worth more. The leader begins the next season, and the cubes stay.
-- After three seasons the most points win, and then the most cubes in the capital.

type Region = { value: number, neighbours: { string } }
-- `cubes` has, for each region, those of each seat. `harbours` are the regions that were drawn for this turn.
type State = {
	season: number,
	turns_left: number,
	fair: string,
	harbours: { string },
	cubes: { [string]: { number } },
	points: { number },
}
type View = { seat: number, state: State, question: string }
-- From where, to where and how many; or "stay" alone.
type March = { any }

local REGIONS: { string } = { "capital", "cliffs", "dunes", "fens", "forest", "hills", "lakes", "mines", "moor", "vale" }
local MAP: { [string]: Region } = {
	capital = { value = 7, neighbours = { "forest", "hills", "lakes", "vale" } },
	cliffs = { value = 3, neighbours = { "hills", "mines", "moor" } },
	dunes = { value = 2, neighbours = { "fens", "vale" } },
	fens = { value = 3, neighbours = { "dunes", "lakes", "vale" } },
	forest = { value = 4, neighbours = { "capital", "hills", "lakes", "moor" } },
	hills = { value = 4, neighbours = { "capital", "cliffs", "forest", "mines", "vale" } },
	lakes = { value = 4, neighbours = { "capital", "fens", "forest" } },
	mines = { value = 6, neighbours = { "cliffs", "hills" } },
	moor = { value = 2, neighbours = { "cliffs", "forest" } },
	vale = { value = 5, neighbours = { "capital", "dunes", "fens", "hills" } },
}

local function begin_season(state: State): ()
	state.season += 1
	state.turns_left = rules.rounds * seats
	state.fair = pick(REGIONS)
	tell("Season %* begins, with a fair in the %*.", state.season, state.fair)
end

local function setup(): State
	local cubes: { [string]: { number } } = {}
	for _, region in REGIONS do
		cubes[region] = table.create(seats, 0)
	end
	-- A later seat has the last word in the first season, so an earlier one starts with points.
	local points: { number } = {}
	for seat = 1, seats do
		points[seat] = (seats - seat) * rules.head_start
	end
	local state: State = { season = 0, turns_left = 0, fair = "", harbours = {}, cubes = cubes, points = points }
	begin_season(state)
	return state
end

local function landing_size(state: State, region: string): number
	return if table.find(state.harbours, region) then rules.landing + 1 else rules.landing
end

local function land(state: State, seat: number): ()
	local lots = table.clone(REGIONS)
	for place = 1, 2 do
		state.harbours[place] = table.remove(lots, roll(#lots)) :: string
	end
	tell("The lots fall on the %* and the %*.", state.harbours[1], state.harbours[2])

	local region: string = ask(seat, "land", REGIONS)
	local cubes = landing_size(state, region)
	state.cubes[region][seat] += cubes
	if cubes > rules.landing then
		count("harbour")
	end
	state.harbours = {}
	tell("Seat %* lands %* in the %*, and has %* there.", seat, cubes, region, state.cubes[region][seat])
end

local function march(state: State, seat: number): ()
	local marches: { March } = { { "stay" } }
	for _, from in REGIONS do
		for _, to in MAP[from].neighbours do
			for cubes = 1, math.min(state.cubes[from][seat], rules.march) do
				local move: March = { from, to }
				table.insert(move, cubes)
				table.insert(marches, move)
			end
		end
	end
	local chosen: March = ask(seat, "march", marches)
	if chosen[1] ~= "stay" then
		local from: string, to: string, cubes: number = chosen[1], chosen[2], chosen[3]
		state.cubes[from][seat] -= cubes
		state.cubes[to][seat] += cubes
		count("march")
		tell("Seat %* marches %* from the %* to the %*.", seat, cubes, from, to)
	end
end

local function value_of(state: State, region: string): number
	return MAP[region].value + (if region == state.fair then rules.fair else 0)
end

-- What a seat scores in a region. Seats that tie all take the lower place, and a seat with no cubes has none.
local function prize(cubes: { number }, seat: number, value: number): number
	local place = 0
	for _, theirs in cubes do
		place += if theirs >= cubes[seat] then 1 else 0
	end
	if cubes[seat] == 0 or place > 2 then
		return 0
	end
	return if place == 1 then value else value // 2
end

local function score_season(state: State): ()
	for _, region in REGIONS do
		for seat = 1, seats do
			local points = prize(state.cubes[region], seat, value_of(state, region))
			if points > 0 then
				state.points[seat] += points
				count("prize")
				tell("Seat %* scores %* in the %*.", seat, points, region)
			end
		end
	end
	tell("The scores are %*.", state.points)
end

local function turn(state: State, seat: number): ()
	land(state, seat)
	march(state, seat)
	state.turns_left -= 1
	if state.turns_left > 0 then
		return
	end

	score_season(state)
	if state.season == rules.seasons then
		return win_highest(state.points, state.cubes.capital)
	end
	begin_season(state)
	-- Of several leaders, the one in the earliest seat begins.
	end_turn(table.find(state.points, math.max(table.unpack(state.points))))
end

-- About how many points a seat will score in a region, less its rivals' average, if it had some more cubes there.
-- A lead counts for less the more turns there are in which to overtake it.
local function outlook(view: View, region: string, more: number): number
	local state = view.state
	local cubes = table.clone(state.cubes[region])
	cubes[view.seat] += more
	local function lead(value: number, doubt: number): number
		local total = 0
		for seat, own in cubes do
			-- The chances that no rival, and that just one, ends with as many cubes.
			local first, second = if own > 0 then 1 else 0, 0
			for rival, theirs in cubes do
				if rival ~= seat then
					local ahead = 1 / (1 + math.exp((theirs + 0.5 - own) / doubt))
					first, second = first * ahead, second * ahead + first * (1 - ahead)
				end
			end
			local points = first * value + second * (value // 2)
			total += if seat == view.seat then points else -points / (seats - 1)
		end
		return total
	end
	local later_seasons: number = rules.seasons - state.season
	return lead(value_of(state, region), 0.1 + 0.35 * math.sqrt(state.turns_left - 1)) + 0.5 * later_seasons * lead(MAP[region].value, 1.5)
end

local function governor(view: View, moves: { any }): any
	local now: { [string]: number } = {}
	for _, region in REGIONS do
		now[region] = outlook(view, region, 0)
	end
	local function change(region: string, more: number): number
		return outlook(view, region, more) - now[region]
	end

	local best, best_rating = moves[1], -math.huge
	for _, move in moves do
		local rating = 0
		if view.question == "land" then
			rating = change(move, landing_size(view.state, move))
		elseif move[1] ~= "stay" then
			rating = change(move[1], -move[3]) + change(move[2], move[3])
		end
		if rating > best_rating then
			best, best_rating = move, rating
		end
	end
	return best
end

return {
	about = "Land and march cubes, to have the most in each region when the season ends",
	seats = { min = 2, max = 4, default = 3 },
	options = {
		seasons = { default = 3, min = 1, max = 5, about = "Times that the regions are scored" },
		rounds = { default = 3, min = 1, max = 6, about = "Turns that each player has in a season" },
		landing = { default = 2, min = 1, max = 5, about = "Cubes that land in a turn. One more lands in a region that was drawn" },
		march = { default = 2, min = 0, max = 4, about = "The most cubes that march in a turn" },
		fair = { default = 3, min = 0, max = 10, about = "Points that a fair adds to its region" },
		head_start = { default = 1, min = 0, max = 5, about = "Points that a seat starts with for each seat after it" },
	},
	events = { harbour = "Landings in a region that was drawn", march = "Marches", prize = "First and second places" },
	assumptions = { "A player never runs out of cubes." },
	setup = setup,
	turn = turn,
	scores = function(state: State): { number }
		return state.points
	end,
	strategies = {
		{ name = "governor", about = "Puts its cubes where they add most to its likely lead", choose = governor },
	},
}
