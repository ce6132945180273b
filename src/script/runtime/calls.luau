--!strict
-- A script's calls for chance beyond `roll`, and for what is told.

local RULES = 0

local run: any, checks: any, api: { [string]: any }, _dealer: any, sentence: (...any) -> string = ...
local check_whole: (string, any, number, number) -> (), roll: (number) -> number = checks.whole, api.roll

local next = next

-- Luau's `#` of a list with a gap may stop at the gap, or count past it.
local function refuse_gaps(name: string, list: any): ()
	if type(list) ~= "table" then
		local fix = if name == "pick" and type(list) == "string" then "; to take a card from a pile, use deal" else ""
		error(`{name} needs a list, such as \{ 3, 1 }, and not {sentence(list)}{fix}`, 0)
	end
	local listed, entries = 0, 0
	for place, _ in ipairs(list :: { any }) do
		listed = place
	end
	for _ in list :: { [any]: any } do
		entries += 1
	end
	if entries > listed then
		error(`entry {listed + 1} in the list for {name} is nil, or the list has named entries; a list runs from 1 with no gaps`, 0)
	end
end

function api.weighted(weights: { number }): number
	refuse_gaps("weighted", weights)
	local total = 0
	for _, weight in ipairs(weights) do
		check_whole("a weight", weight, 0, 1e6)
		total += weight
	end
	check_whole("the sum of the weights", total, 1, 1e6)
	local drawn, place = roll(total) - 1, 1
	while drawn >= weights[place] do
		drawn -= weights[place]
		place += 1
	end
	return place
end

function api.pick(options: { any }): any
	if type(options) ~= "table" or #options < 1 or #options > 1e6 or next(options, #options) ~= nil then
		refuse_gaps("pick", options)
		check_whole("the length of the list to pick from", #options, 1, 1e6)
	end
	local picked = options[roll(#options)]
	if picked == nil then
		refuse_gaps("pick", options)
	end
	return picked
end

function api.tell(pattern: string, ...: any): ()
	if run.told and run.doing == RULES then
		table.insert(run.told :: any, { text = sentence(pattern, ...) })
	end
end

function api.tell_only(seat: number, pattern: string, ...: any): ()
	local hearers = checks.seat(seat)
	if run.told and run.doing == RULES then
		table.insert(run.told :: any, { text = sentence(pattern, ...), hearers = hearers })
	end
end

function api.print(...: any): ()
	if run.told then
		api.tell(string.rep("%* ", select("#", ...)), ...)
	end
end
