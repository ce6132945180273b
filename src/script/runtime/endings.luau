--!strict
-- A script's calls that end the game.

local RULES = 0
local MAX_PAYOFF = 1e6

local run: any, checks: any, api: { [string]: any }, _dealer: any, sentence: (...any) -> string, seats: any = ...
local check_whole: (string, any, number, number) -> () = checks.whole

-- The winners, with every seat of their teams.
local function with_teams(winners: number): number
	local teams, all = run.at.teams, winners
	for seat, team in teams do
		if not team then
			error(`the game ends, and seat {seat} has no team; call join for every seat`, 0)
		end
		for other, its_team in teams do
			if its_team == team and bit32.btest(winners, bit32.lshift(1, other - 1)) then
				all = bit32.bor(all, bit32.lshift(1, seat - 1))
			end
		end
	end
	return all
end

local function finish(winners: number): ()
	local at, spec = run.at, run.spec
	if run.doing ~= RULES or at.winners then
		local fix = if run.has_turn then "write return win(seat) to leave the turn, and win(1, 2) for a shared win" else "for a shared win, write win(1, 2)"
		error(`only {if run.has_turn then "turn" else "play"} may end the game, and only once; {fix}`, 0)
	elseif spec.is_cooperative and winners ~= 0 and winners ~= run.everyone then
		error("in a co-operative game all win or lose together; write win() or lose()", 0)
	end
	at.winners, run.turn_ended = if at.teams then with_teams(winners) else winners, true
	if run.notes_endings then
		at.last_line = checks.script_line()
	end
end

local function without_payoffs(name: string): ()
	if run.spec.has_payoffs then
		error(`this game ends with pay, so {name} would leave its payoffs unsaid; end every game with pay or draw`, 0)
	end
end

local function still_in(): number
	return bit32.band(run.everyone, bit32.bnot(run.at.out or 0))
end

local function check_numbers(noun: string, numbers: any): ()
	if type(numbers) ~= "table" then
		error(`this needs a list with each seat's {noun}, such as \{ 3, -3 }, and not {sentence(numbers)}`, 0)
	end
	if #numbers ~= run.seat_count then
		check_whole(`the number of {noun}s`, #numbers, run.seat_count :: any, run.seat_count :: any)
	end
	for seat = 1, run.seat_count do
		local number = (numbers :: { any })[seat]
		if type(number) ~= "number" or number ~= number then
			error(`the {noun} of seat {seat} is {sentence(number)}, and not a number{if number ~= number then "; 0 / 0 gives nan" else ""}`, 0)
		end
	end
end

local function highest(numbers: { number }, among: number): number
	local best, winners = -math.huge, 0
	for seat = 1, run.seat_count do
		local number, bit = numbers[seat], bit32.lshift(1, seat - 1)
		if bit32.btest(among, bit) and number >= best then
			best, winners = number, if number > best then bit else winners + bit
		end
	end
	return winners
end

function api.win(...: number): ()
	without_payoffs("win")
	local named = select("#", ...)
	local winners = if named == 0 and (run.spec.is_cooperative or run.seat_count == 1) then run.everyone else 0
	for index = 1, if winners == 0 then math.max(1, named) else 0 do
		local seat = select(index, ...)
		if type(seat) ~= "number" then
			local fix = if named == 0 then "; if all win together, declare cooperative = true" elseif type(seat) == "string" then "; a team wins with win_team" else ""
			error(`the winning seat must be a whole number from 1 to {run.seat_count}, not {sentence(seat)}{fix}`, 0)
		end
		check_whole("the winning seat", seat, 1, run.seat_count)
		winners = bit32.bor(winners, bit32.lshift(1, seat - 1))
	end
	finish(winners)
end

function api.win_team(name: string): ()
	without_payoffs("win_team")
	seats.check_team(name)
	local member = table.find(run.at.teams, name) or error(`no seat is in the team "{name}"; call join first, or lose if nobody wins`, 0)
	finish(bit32.lshift(1, member - 1))
end

function api.win_highest(scores: { number }, ...: any): ()
	without_payoffs("win_highest")
	check_numbers("score", scores)
	local leaders = highest(scores, still_in())
	local winners = leaders
	for place = 1, select("#", ...) do
		local tie_break = select(place, ...)
		check_numbers("tie-break", tie_break)
		winners = highest(tie_break :: { number }, winners)
	end
	finish(winners)
	if run.told and winners ~= leaders then
		table.insert(run.told :: any, { text = "The highest scores are level, so the tie-break decides.", is_aside = true })
	end
	if run.notes_endings then
		run.at.was_tied = winners ~= leaders
	end
end

function api.lose(): ()
	without_payoffs("lose")
	finish(0)
end

function api.draw(): ()
	if run.spec.is_cooperative then
		error("a co-operative game has no draw; write win() or lose()", 0)
	end
	finish(if still_in() == 0 or run.spec.has_payoffs then run.everyone else still_in())
	run.at.payoffs = if run.spec.has_payoffs then table.create(run.seat_count, 0) else nil
end

function api.pay(payoffs: { number }): ()
	check_numbers("payoff", payoffs)
	local is_one_side = run.spec.is_cooperative or run.seat_count == 1
	for seat = 1, run.seat_count do
		if math.abs(payoffs[seat]) > MAX_PAYOFF then
			error(`the payoff of seat {seat} is {payoffs[seat]}, and may be at most a million either way; count in a larger unit`, 0)
		elseif is_one_side and payoffs[seat] ~= payoffs[1] then
			error("in a co-operative game all seats are paid the same", 0)
		end
	end
	finish(if not is_one_side then highest(payoffs, run.everyone) elseif payoffs[1] > 0 then run.everyone else 0)
	run.at.payoffs = table.move(payoffs, 1, run.seat_count, 1, {})
end
