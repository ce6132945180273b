--!strict
-- A script's calls for chance beyond `roll`, and for what is told.

local RULES = 0

local run: any, checks: any, api: { [string]: any }, _dealer: any, sentence: (...any) -> string = ...
local check_whole: (string, any, number, number) -> (), roll: (number) -> number = checks.whole, api.roll

function api.weighted(weights: { number }): number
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
	if #options < 1 or #options > 1e6 then
		check_whole("the length of the list to pick from", #options, 1, 1e6)
	end
	return options[roll(#options)]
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
