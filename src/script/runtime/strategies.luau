--!strict
-- What a seat is shown, and how one of the script's strategies is asked.

type Player = { choose: any, parameters: any }

local next, rawget, setmetatable = next, rawget, setmetatable
local freeze: (any) -> any = table.freeze :: any

local run: any, checks: any, dealer: any, sentence: (...any) -> string, seats: any, piles_seen_by: (number) -> any, guards: any = ...
local SLICE: number = run.SLICE

local strategies = {}

-- What the file that is choosing has been given as `piles`, which it cannot change.
local piles_of_file: any = false

local function frozen_piles(seat: number): any
	local piles = piles_seen_by(seat)
	for _, pile in piles :: { [string]: any } do
		freeze(pile)
		if pile.cards then
			freeze(pile.cards)
		end
	end
	return if next(piles) then freeze(piles) else nil
end

-- The parts of a view beside `seat`, `state` and any `question`, which are made only when they are read.
local PARTS: { [string]: (seat: number) -> any } = {
	piles = function(seat: number): any
		if not run.file then
			return piles_seen_by(seat)
		end
		piles_of_file = piles_of_file or frozen_piles(seat)
		return piles_of_file
	end,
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
	history = function(seat: number): any
		return freeze(table.clone(dealer.history(seat) :: { any }))
	end,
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

local function place_of(chosen: any, moves: { any }): number?
	local found = if chosen ~= nil then table.find(moves, chosen) else nil
	for place = 1, if not found and type(chosen) == "table" then #moves else 0 do
		if has_same_parts(moves[place], chosen) then
			return place
		end
	end
	return found
end

strategies.place_of = place_of

local view: any = setmetatable({ seat = 1, state = false }, VIEW)
guards.view = view

local function refuse(choose: any, chosen: any, question: string?, moves: { any }): ()
	local asked = if question then ` for "{question}"` else ""
	checks.blame(choose, `this strategy chose {sentence(chosen)}{asked}, but the legal moves are {sentence(moves)}`)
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
	return place_of(chosen, moves) or refuse(player.choose, chosen, question, moves) :: any
end

function strategies.question(): string?
	return rawget(view, "question")
end

-- Gives the place of the move of the strategy file with this `number`. The whole file is run anew for each
-- choice, so it can remember nothing. Its list of moves is its own.
function strategies.consult(chunk: any, number: number, shown: any, moves: { any }, parameters: any): number
	run.file, piles_of_file = number, false
	local strategy = guards.load(chunk)
	local choose = if type(strategy) == "table" then (strategy :: any).choose else strategy
	local chosen = choose(shown, table.clone(moves), parameters)
	local place = place_of(chosen, moves) or refuse(choose, chosen, strategies.question(), moves) :: any
	guards.leave_file()
	return place
end

-- A file or a bot is not asked where there is only one move.
function strategies.outsider(place_among: (seat: number, moves: { any }) -> number): Player
	local function choose(_: any, moves: { any }): any
		return moves[if #moves == 1 then 1 else place_among(view.seat, moves)]
	end
	return { choose = choose, parameters = false }
end

return strategies
