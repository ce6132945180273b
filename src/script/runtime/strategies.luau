--!strict
-- What a seat is shown, and how one of the script's strategies is asked.

type Player = { choose: any, parameters: any }

local setmetatable = setmetatable

local run: any, checks: any, dealer: any, sentence: (...any) -> string, seats: any, piles_seen_by: (number) -> any, guards: any = ...
local SLICE: number = run.SLICE

local strategies = {}

-- The parts of a view beside `seat`, `state` and any `question`, which are made only when they are read.
local PARTS: { [string]: (seat: number) -> any } = {
	piles = piles_seen_by,
	question = function(): any
		return nil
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

local view: any = setmetatable({ seat = 1, state = false }, VIEW)
guards.view = view

local function refuse(player: Player, chosen: any, question: string?, moves: { any }): ()
	local asked = if question then ` for "{question}"` else ""
	checks.blame(player.choose, `this strategy chose {sentence(chosen)}{asked}, but the legal moves are {sentence(moves)}`)
end

-- Gives the place of its move among the legal `moves`, of which it may be `offered` only some.
function strategies.choose(player: Player, seat: number, moves: { any }, question: string?, offered: { any }?): number
	view.seat, view.state = seat, run.at.state
	if question then
		view.question = question
	end
	run.doing, run.steps, run.moves = seat, SLICE, moves
	if run.hides_writes then
		guards.protect()
	end
	local chosen = player.choose(view, offered or moves, player.parameters)
	if run.frozen then
		guards.thaw()
	end
	for place = 1, #moves do
		if moves[place] == chosen then
			return place
		end
	end
	return strategies.place_of(chosen, moves) or refuse(player, chosen, question, moves) :: any
end

return strategies
