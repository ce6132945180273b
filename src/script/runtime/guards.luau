--!strict
-- Loads an instrumented script, and gives it a library with nothing that could vary between runs.

type Getter = () -> ...any

-- Steps between two looks at the memory, and at whether to stop.
local SLICE = 250
local MAX_SLICES = 20_000_000 / SLICE
-- Moves between two such looks.
local MOVES_BETWEEN_LOOKS = 8

local tables: any, host: any, is_engine_1: boolean = ...

local tostring, format, kilobytes_used = tostring, string.format, gcinfo
local look: () -> (), max_kilobytes: number = host.look, host.max_kilobytes
local limit_patterns: (boolean) -> () = host.limit_patterns

local guards = {
	library = { string = {}, table = {} } :: { [string]: any },
}

local start_call = function(_steps: number, _reading: boolean): () end
local slices = 0
-- The state that the running call was given, and its moves if it is a strategy.
local state: any, moves: any = nil, nil
-- The tables that are frozen only until that call returns.
local frozen: { any }? = nil
-- Stands in for the address of each table and function that the running call has turned into text.
local serials: { [any]: number }, serial_count = {}, 0

local getters: { Getter } = {}
local entered: { [number]: boolean } = {}
local is_sealed = false

-- The state, and until they are constants, the values of the script's outer variables.
local function roots(): { any }
	local values = { state }
	for _, getter in getters do
		local got = table.pack(getter())
		for place = 1, got.n do
			table.insert(values, got[place] or false)
		end
	end
	return values
end
tables.roots = roots

-- Each call of the script gets the same number of steps, so it fails alike in every game and replay.
function guards.begin(given_state: any, may_only_read: boolean, given_moves: any): ()
	slices, state, moves = 0, given_state, given_moves
	start_call(SLICE, may_only_read)
	if serial_count > 0 then
		serials, serial_count = {}, 0
	end
end

-- Called before the first write in a call that may only read.
local function freeze_state(): ()
	frozen = tables.freeze_all({ state, moves })
end

function guards.thaw(): ()
	if frozen then
		host.thaw(frozen)
		frozen = nil
	end
end

local moves_until_look = 0

function guards.after_move(): ()
	moves_until_look -= 1
	if moves_until_look <= 0 or kilobytes_used() > max_kilobytes then
		moves_until_look = MOVES_BETWEEN_LOOKS
		look()
	end
end

local function more_steps(): number
	slices += 1
	if slices >= MAX_SLICES then
		error("one move took more than 20 million steps, so this may be an endless loop", 0)
	end
	look()
	return SLICE
end

local function keep(getter: Getter): ()
	table.insert(getters, getter)
end

local function enter(number: number): ()
	entered[number] = true
end

local function assign(name: string): ()
	if is_sealed then
		error(`this changes \`{name}\`, which is outside the game's state`, 0)
	end
end

local function assign_global(name: string): ()
	error(`\`{name}\` is not declared; write \`local\` before its first use, or check its spelling`, 0)
end

local function as_they_are(...: any): ...any
	return ...
end

-- A required file, which is run when it is first asked for.
local function once(file: () -> any): { require: () -> any }
	local returned = nil
	return {
		require = function(): any
			if returned == nil then
				returned = file()
			end
			if returned == nil then
				error("the required file returns nothing; end it with `return` and a table of what it shares", 0)
			end
			return returned
		end,
	}
end

-- Runs the script's top level, and gives what it returns.
function guards.load(chunk: (...any) -> ...any): any
	getters = {}
	local in_order = if is_engine_1 then as_they_are else tables.in_order
	local starter, finish_loading, script = chunk(keep, enter, assign, assign_global, in_order, more_steps, freeze_state, once)
	start_call = starter
	guards.begin(nil, false)
	local returned = script()
	finish_loading()
	return returned
end

-- From now on the loaded script can change nothing that it has made, nor these. Gives the numbers of its
-- functions that have written outside themselves so far.
function guards.seal(...: any): { [number]: boolean }
	state = { ... }
	tables.seal(roots())
	getters, is_sealed = {}, true
	return entered
end

local function is_object(value: any): boolean
	return type(value) == "table" or type(value) == "function"
end

local function text_of_object(object: any): string
	local number = tables.constants[object]
	if number and number > 0 then
		return format("%s: constant %d", type(object), number)
	elseif not serials[object] then
		serial_count += 1
		serials[object] = serial_count
	end
	return format("%s: %d", type(object), serials[object])
end

function guards.library.tostring(value: any): string
	return if is_object(value) then text_of_object(value) else tostring(value)
end

-- Text in backticks is made by this too.
function guards.library.string.format(pattern: any, ...: any): string
	for place = 1, select("#", ...) do
		if is_object((select(place, ...))) then
			local values = table.pack(...)
			values[place] = text_of_object(values[place])
			return guards.library.string.format(pattern, table.unpack(values, 1, values.n))
		end
	end
	return format(pattern, ...)
end

if not is_engine_1 then
	guards.library.next = tables.next

	function guards.library.pairs(owner: any): (any, any, any)
		return tables.next, owner, nil
	end

	function guards.library.table.foreach(owner: any, visit: (any, any) -> any): any
		for key, value in tables.in_order(owner) do
			local result = visit(key, value)
			if result ~= nil then
				return result
			end
		end
		return nil
	end
end

-- A pattern can backtrack for hours without a step of the script's.
local function after_pattern(...: any): ...any
	limit_patterns(false)
	return ...
end

local function limited(match: (...any) -> ...any): (...any) -> ...any
	return function(...: any): ...any
		limit_patterns(true)
		return after_pattern(match(...))
	end
end

local gmatch = string.gmatch
guards.library.string.find = limited(string.find :: any)
guards.library.string.match = limited(string.match :: any)
guards.library.string.gsub = limited(string.gsub :: any)

function guards.library.string.gmatch(text: string, pattern: string): (...any) -> ...any
	local matches, outlives_games = limited(gmatch(text, pattern) :: any), not is_sealed
	return function(): ...any
		if outlives_games and is_sealed then
			error("this moves a `gmatch` on, which is outside the game's state", 0)
		end
		return matches()
	end
end

return guards
