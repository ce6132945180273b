--!strict
-- A game of pressing your luck, modelled on Can't Stop.
--
-- Eleven columns are numbered from 2 to 12. Roll four dice, split them into two pairs, and climb a step
-- in the column of each sum. You have three runners, so you climb in three columns at most in a turn.
-- After each roll, stop and camp where your runners stand, or roll again. If no sum can be used, you
-- fall, and the turn's climbing is lost. A camp at the top closes that column. Close three to win.

type State = {
	-- For each seat, its height in each column.
	camps: { { [number]: number } },
	-- The height of each runner that is out, by column.
	runners: { [number]: number },
	closed: { [number]: boolean },
	tops: { number },
	dice: { number },
}
type View = { seat: number, state: State, question: string }

local function top(column: number): number
	return rules.longest - 2 * math.abs(7 - column)
end

local function setup(): State
	local camps = {}
	for seat = 1, seats do
		camps[seat] = {}
		for column = 2, 12 do
			camps[seat][column] = 0
		end
	end
	return { camps = camps, runners = {}, closed = {}, tops = table.create(seats, 0), dice = {} }
end

local function spare_runners(state: State): number
	local spare = rules.runners
	for _ in state.runners do
		spare -= 1
	end
	return spare
end

local function steps_left(state: State, seat: number, column: number): number
	if state.closed[column] or (not state.runners[column] and spare_runners(state) == 0) then
		return 0
	end
	return top(column) - (state.runners[column] or state.camps[seat][column])
end

local function can_use_both(state: State, seat: number, low: number, high: number): boolean
	if low == high then
		return steps_left(state, seat, low) >= 2
	end
	local has_runners = state.runners[low] ~= nil or state.runners[high] ~= nil or spare_runners(state) >= 2
	return has_runners and steps_left(state, seat, low) > 0 and steps_left(state, seat, high) > 0
end

-- Each is a list of the columns to climb. Both sums of a split must be used if they can be.
local function climbs(state: State, seat: number): { { number } }
	local dice = state.dice
	local total = dice[1] + dice[2] + dice[3] + dice[4]
	local found: { { number } } = {}
	local function offer(climb: { number }): ()
		for _, other in found do
			if other[1] == climb[1] and other[2] == climb[2] then
				return
			end
		end
		table.insert(found, climb)
	end
	for partner = 2, 4 do
		local sum = dice[1] + dice[partner]
		local low, high = math.min(sum, total - sum), math.max(sum, total - sum)
		if can_use_both(state, seat, low, high) then
			offer({ low, high })
		else
			for _, column in { low, high } do
				if steps_left(state, seat, column) > 0 then
					offer({ column })
				end
			end
		end
	end
	return found
end

local function camp(state: State, seat: number): ()
	tell("Seat %* stops, and camps at %*.", seat, state.runners)
	for column, height in state.runners do
		state.camps[seat][column] = height
		if height == top(column) then
			state.closed[column] = true
			state.tops[seat] += 1
			tell("That closes column %*.", column)
		end
	end
end

local function turn(state: State, seat: number): ()
	repeat
		count("roll")
		state.dice = { roll(6), roll(6), roll(6), roll(6) }
		tell("Seat %* rolls %*.", seat, state.dice)
		local offers = climbs(state, seat)
		if #offers == 0 then
			count("fall")
			tell("No sum can be used, so it falls.")
			state.runners = {}
			return
		end
		local climb = ask(seat, "climb", offers)
		for _, column in climb do
			state.runners[column] = (state.runners[column] or state.camps[seat][column]) + 1
		end
		tell("It climbs in %*.", table.concat(climb, " and "))
	until ask(seat, "go on", { "roll", "stop" }) == "stop"

	camp(state, seat)
	state.runners = {}
	if state.tops[seat] >= rules.columns then
		win(seat)
	end
end

-- Likes the middle columns, and dislikes using up a runner.
local function best_climb(state: State, offers: { { number } }): { number }
	local best, best_worth = offers[1], -math.huge
	for _, climb in offers do
		local worth = 0
		for place, column in climb do
			local is_new = not state.runners[column] and column ~= climb[place - 1]
			worth += 6 - math.abs(7 - column) - (if is_new then 6 else 0)
		end
		if worth > best_worth then
			best, best_worth = climb, worth
		end
	end
	return best
end

-- The count of the Rule of 28: what is at stake, and how hard the columns are to roll.
local function risk(state: State, seat: number): number
	local points, odd, even, low, high = 0, 0, 0, 0, 0
	for column, height in state.runners do
		points += (height - state.camps[seat][column] + 1) * (math.abs(7 - column) + 1)
		odd += column % 2
		even += 1 - column % 2
		low += if column <= 7 then 1 else 0
		high += if column >= 7 then 1 else 0
	end
	points += if odd == 3 then 2 elseif even == 3 then -2 else 0
	return points + (if low == 3 or high == 3 then 4 else 0)
end

local function runners_at_top(state: State): number
	local runners = 0
	for column, height in state.runners do
		runners += if height == top(column) then 1 else 0
	end
	return runners
end

local function rule_of_28(view: View, moves: { any }, me: { at: number }): any
	if view.question == "climb" then
		return best_climb(view.state, moves)
	end
	local would_win = view.state.tops[view.seat] + runners_at_top(view.state) >= rules.columns
	return if would_win or risk(view.state, view.seat) >= me.at then "stop" else "roll"
end

local function climber(view: View, moves: { any }, me: { at: number }): any
	if view.question == "go on" and runners_at_top(view.state) > 0 then
		return "stop"
	elseif view.question == "go on" and spare_runners(view.state) > 0 then
		return "roll"
	end
	return rule_of_28(view, moves, me)
end

local STOP_AT = { at = { default = 28, min = 0, max = 100, about = "The count at which it stops" } }

return {
	about = "Climb with four dice, and stop before you fall",
	seats = { min = 1, max = 4, default = 2 },
	options = {
		-- Four seats with two columns each leave three of the eleven open.
		columns = { default = 3, min = 1, max = 3, about = "Columns to close for a win" },
		runners = { default = 3, min = 2, max = 4, about = "Columns that can be climbed in one turn" },
		longest = { default = 13, min = 11, max = 17, about = "Steps in column 7. Each column further out has two fewer" },
	},
	events = { roll = "Rolls", fall = "Turns lost to a fall" },
	setup = setup,
	turn = turn,
	scores = function(state: State): { number }
		return state.tops
	end,
	strategies = {
		{
			name = "climber",
			about = "The Rule of 28, but it rolls on while a runner is spare, and stops once one is at the top",
			parameters = STOP_AT,
			choose = climber,
		},
		{ name = "rule_of_28", about = "Stops to win, or when its count of the risk reaches 28", parameters = STOP_AT, choose = rule_of_28 },
	},
}
