--!strict
-- A script's calls for chance, and for what is counted and told.

local MAX_DICE = 1000

local run: any, checks: any, api: { [string]: any }, _dealer: any, sentence: (...any) -> string = ...
local check_whole: (string, any, number, number) -> (), only_in_rules: (string) -> () = checks.whole, checks.only_in_rules
local counts: { number }, gains: { number } = run.engine.counts, run.engine.gains

local function below(options: number): number
	local doing, draw = run.doing, run.draw_below
	if (doing ~= "rules" and doing ~= "strategy") or not draw then
		error(`only setup, {if run.game.turn then "turn" else "play"} and strategies may use chance`, 0)
	end
	return (draw :: any)(options, if doing == "rules" then 0 else run.at.chooser or 1)
end

function api.roll(sides: number, dice: number?): number
	if type(sides) ~= "number" or sides % 1 ~= 0 or sides < 1 or sides > 1e6 then
		check_whole("the sides of a die", sides, 1, 1e6)
	end
	if dice == nil then
		return below(sides) + 1
	end
	check_whole("the number of dice", dice, 0, MAX_DICE)
	local total = 0
	for _ = 1, dice do
		total += below(sides) + 1
	end
	return total
end

function api.weighted(weights: { number }): number
	local total = 0
	for _, weight in ipairs(weights) do
		check_whole("a weight", weight, 0, 1e6)
		total += weight
	end
	check_whole("the sum of the weights", total, 1, 1e6)
	local drawn, place = below(total), 1
	while drawn >= weights[place] do
		drawn -= weights[place]
		place += 1
	end
	return place
end

function api.pick(options: { any }): any
	check_whole("the length of the list to pick from", #options, 1, 1e6)
	return options[below(#options) + 1]
end

function api.count(event: string, times: number?): ()
	local index = run.spec.events and run.spec.events[event]
	if not index or run.doing ~= "rules" then
		only_in_rules("count")
		error(`there is no event "{event}"; declare it in events`, 0)
	elseif times ~= nil and (type(times) ~= "number" or times % 1 ~= 0 or times < 0 or times > 1e6) then
		check_whole("a count", times, 0, 1e6)
	end
	counts[index] += times or 1
	run.counted = true
end

function api.tell(pattern: string, ...: any): ()
	if run.told and run.doing == "rules" then
		table.insert(run.told :: any, { text = sentence(pattern, ...) })
	end
end

function api.tell_only(seat: number, pattern: string, ...: any): ()
	local hearers = checks.seat(seat)
	if run.told and run.doing == "rules" then
		table.insert(run.told :: any, { text = sentence(pattern, ...), hearers = hearers })
	end
end

function api.print(...: any): ()
	if run.told then
		api.tell(string.rep("%* ", select("#", ...)), ...)
	end
end

local function is_banned(seat: number, item: string): (boolean, number)
	local spec = run.spec
	local index, bans = spec.items and spec.items[item], spec.bans and spec.bans[seat]
	if not index or not bans then
		error(`there is no item "{item}" for seat {seat}; declare it in items, or give the card file a cost column, and call both may_buy and gain`, 0)
	end
	return bans[index], index
end

function api.may_buy(seat: number, item: string): boolean
	return not is_banned(seat, item)
end

function api.gain(seat: number, item: string): ()
	only_in_rules("gain")
	local banned, index = is_banned(seat, item)
	if banned then
		error(`seat {seat} gains "{item}", from which it is banned; ask may_buy(seat, item) first`, 0)
	end
	table.insert(gains, index * 16 + seat - 1)
	run.counted = true
end
