--!strict
-- What a seat is shown, and how one of the script's strategies is asked.

type Player = { choose: any, parameters: any }

local setmetatable = setmetatable

local run: any, checks: any, dealer: any, sentence: (...any) -> string, seats: any, piles_seen_by: (number) -> any, guards: any = ...
local begin: (state: any, may_only_read: boolean, moves: any) -> (), thaw: () -> () = guards.begin, guards.thaw

local strategies = {}

-- The parts of a view beside `seat` and `state`, which are made only when they are read.
local PARTS: { [string]: (seat: number) -> any } = {
	piles = piles_seen_by,
	question = function(): any
		return run.at.question
	end,
	teams = function(seat: number): any
		return run.at.teams and table.clone(run.at.teams_seen[seat])
	end,
	factions = function(): any
		return run.at.factions
	end,
	out = function(): any
		return seats.list(false)
	end,
	seen = dealer.seen,
	history = dealer.history,
}
strategies.parts = PARTS

local VIEW = table.freeze({
	__index = function(view: any, key: any): any
		local part = PARTS[key] or error(`the view has no {key}, only seat, state, piles, question, teams, factions, out, seen and history`, 0)
		return part(view.seat)
	end,
})

local function has_same_parts(move: any, chosen: { any }): boolean
	if type(move) ~= "table" or #move ~= #chosen then
		return false
	end
	for place, part in move :: { any } do
		if chosen[place] ~= part then
			return false
		end
	end
	return true
end

function strategies.place_of(chosen: any, moves: { any }): number?
	local found = if chosen ~= nil then table.find(moves, chosen) else nil
	for place = 1, if not found and type(chosen) == "table" then #moves else 0 do
		if has_same_parts(moves[place], chosen) then
			return place
		end
	end
	return found
end

-- The last view of each seat.
local views: { any } = {}

-- Gives the place of its move.
function strategies.choose(player: Player, seat: number, moves: { any }): number
	local at, view = run.at, views[seat]
	if not view or view.state ~= at.state then
		view = table.freeze(setmetatable({ seat = seat, state = at.state }, VIEW))
		views[seat] = view
	end
	local chooser = at.chooser
	run.doing, at.chooser = "strategy", seat
	begin(at.state, true, moves)
	local chosen = player.choose(view, moves, player.parameters)
	thaw()
	at.chooser = chooser
	local place = strategies.place_of(chosen, moves)
	if not place then
		local asked = if at.question then ` for "{at.question}"` else ""
		checks.blame(player.choose, `this strategy chose {sentence(chosen)}{asked}, but the legal moves are {sentence(moves)}`)
	end
	return place :: number
end

return strategies
