--!strict
-- A script's calls about its seats: whose turn it is, who is still in, and their teams and factions.

local RULES = 0

local run: any, checks: any, api: { [string]: any }, _dealer: any, sentence: (...any) -> string = ...
local check_seat: (any) -> number, only_in_rules: (string) -> () = checks.seat, checks.only_in_rules

local seats = {}

local function is_in(seat: number): boolean
	return not bit32.btest(run.at.out or 0, bit32.lshift(1, seat - 1))
end

-- The next that is still in.
function seats.after(seat: number): number
	local count = run.seat_count
	if not run.at.out then
		return seat % count + 1
	end
	for _ = 1, count do
		seat = seat % count + 1
		if is_in(seat) then
			return seat
		end
	end
	error("every seat is out, and the game has not ended; end it with win, draw or lose", 0)
end

function api.pass_to(seat: number): ()
	only_in_rules("pass_to")
	local is_under_way: boolean = run.at.state ~= nil
	if is_under_way and run.has_turn then
		error("a turn stays with its seat; put a choice to another seat with ask, or name the next with end_turn", 0)
	end
	check_seat(seat)
	run.at.seat = seat
end

function api.end_turn(next_seat: number?): ()
	local at, has_turn = run.at, run.has_turn
	if next_seat == nil and not (has_turn or run.turn_ended or at.out) and run.doing == RULES then
		local seat = at.seat
		at.seat, run.turn_ended = if seat < run.seat_count then seat + 1 else 1, true
		return
	elseif has_turn and (run.doing ~= RULES or at.state == nil) then
		error("only turn may call end_turn; in setup, name the first seat with pass_to", 0)
	elseif run.doing ~= RULES or (run.turn_ended and not at.winners) then
		error("only play may call end_turn, and only once for each move", 0)
	elseif next_seat ~= nil and bit32.btest(check_seat(next_seat), at.out or 0) and not at.winners then
		error(`seat {next_seat} is out, so the next turn cannot be its; name a seat that is_in, or none`, 0)
	end
	if has_turn then
		at.next_seat = next_seat or false
	else
		at.seat, run.turn_ended = next_seat or if at.winners then at.seat % run.seat_count + 1 else seats.after(at.seat), true
	end
end

function api.eliminate(seat: number): ()
	only_in_rules("eliminate")
	run.at.out = bit32.bor(run.at.out or 0, check_seat(seat))
end

function api.bring_back(seat: number): ()
	only_in_rules("bring_back")
	local out = bit32.band(run.at.out or 0, bit32.bnot(check_seat(seat)))
	run.at.out = if out > 0 then out else false
end

function api.is_in(seat: number): boolean
	check_seat(seat)
	return is_in(seat)
end

function seats.list(are_in: boolean): { number }
	local list = {}
	for seat = 1, run.seat_count do
		if is_in(seat) == are_in then
			table.insert(list, seat)
		end
	end
	return list
end

function api.seats_in(): { number }
	return seats.list(true)
end

-- Gives the team's place in the declaration.
function seats.check_team(name: any): number
	local names = run.spec.team_names
	if not names then
		error('this game has no teams; declare them, as in teams = { "spies", "loyal" }', 0)
	end
	return table.find(names, name or false) or error(`there is no team "{sentence(name)}"; the teams are {sentence(names)}`, 0)
end

function api.join(seat: number, team: string, seen_by: string): ()
	only_in_rules("join")
	check_seat(seat)
	seats.check_team(team)
	if run.spec.fixed_teams then
		error('these teams are fixed; to deal them, declare only their names, as in teams = { "spies", "loyal" }', 0)
	elseif seen_by ~= "all" and seen_by ~= "team" and seen_by ~= "self" then
		error(`who sees a seat join must be "all", "team" or "self", not {sentence(seen_by)}`, 0)
	end
	local at = run.at
	local teams, seen = table.clone(at.teams), table.clone(at.teams_seen)
	teams[seat] = team
	local function learn(learner: number, about: number): ()
		seen[learner] = table.clone(seen[learner])
		seen[learner][about] = team
		local witness = run.witness
		if witness then
			(witness :: any).joined(about, team, learner)
		end
	end
	at.open_to_team = bit32.replace(at.open_to_team or 0, if seen_by == "team" then 1 else 0, seat - 1)
	for other = 1, run.seat_count do
		local is_mate = other ~= seat and teams[other] == team
		if other == seat or seen_by == "all" or (seen_by == "team" and is_mate) then
			learn(other, seat)
		end
		if is_mate and bit32.btest(at.open_to_team, bit32.lshift(1, other - 1)) then
			learn(seat, other)
		end
	end
	at.teams, at.teams_seen = teams, seen
end

function api.team(seat: number): string?
	check_seat(seat)
	local at = run.at
	if not at.teams then
		seats.check_team(nil)
	end
	return (at.teams_seen[math.abs(run.doing)] or at.teams)[seat] or nil
end

function api.faction(seat: number): string
	check_seat(seat)
	return (run.at.factions or error('this game has no factions; declare them, as in factions = { "bears", "owls" }', 0))[seat]
end

-- Before the setup: the teams that are fixed, and the factions. Those that are not fixed are dealt, unless the decks have settled them.
function seats.take(): ()
	local at, spec = run.at, run.spec
	if spec.team_names then
		at.teams = spec.fixed_teams or table.create(run.seat_count, false)
		at.teams_seen = table.create(run.seat_count, at.teams)
	end
	if spec.fixed_factions and not at.factions then
		local factions: { any } = table.clone(spec.fixed_factions :: { any })
		local left: { string } = table.clone(spec.free_factions :: { string })
		for seat, fixed in factions do
			factions[seat] = fixed or table.remove(left, api.roll(#left))
		end
		at.factions = table.freeze(factions)
	end
	for seat = 1, if run.told and spec.fixed_factions then run.seat_count else 0 do
		api.tell("Seat %* has the faction %*.", seat, api.faction(seat))
	end
end

return seats
