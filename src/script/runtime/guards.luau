--!strict
-- Loads an instrumented script, and gives it a library with nothing that could vary between runs.

type Getter = () -> ...any

local MAX_STEPS = 20_000_000

local run: any, tables: any, host: any, quick: any = ...

local tostring, format = tostring, string.format
local look: (ends_a_slice: boolean) -> (), limit_patterns: (boolean) -> () = host.look, host.limit_patterns
local SLICE: number = run.SLICE

local guards = {
	library = { string = {}, table = {} } :: { [string]: any },
	-- What a strategy is given.
	view = false :: any,
}

-- The slices of steps that the running call has used.
local slices = 0
-- Stands in for the address of each table and function that it has turned into text.
local serials: { [any]: number }, serial_count = {}, 0

local NO_GETTERS: { Getter } = {}
local getters = NO_GETTERS
local entered: { [number]: boolean } = {}
local is_sealed = false

-- The state, and until they are constants, the values of the script's outer variables.
local function roots(state: any): { any }
	local values = { state }
	for _, getter in getters do
		local got = table.pack(getter())
		for place = 1, got.n do
			table.insert(values, got[place] or false)
		end
	end
	return values
end

function tables.roots(): { any }
	return roots(run.at.state)
end

-- Most calls need neither of those, so they are cleared only for one that does. It is marked by half a step.
local function note_call(): ()
	if run.steps % 1 == 0 then
		run.steps -= 0.5
		slices = 0
		if serial_count > 0 then
			serials, serial_count = {}, 0
		end
	end
end

-- Called before the first write in a call that may only read.
local function protect(): ()
	run.frozen = quick.freeze(run.at.state, guards.view, run.moves)
end
guards.protect = protect

function guards.thaw(): ()
	if run.frozen then
		quick.thaw(run.frozen)
		run.frozen = false
	end
end

-- Between two slices, it looks at the memory and at whether to stop.
local function more_steps(): ()
	note_call()
	slices += 1
	if slices * SLICE >= MAX_STEPS then
		error("one move took more than 20 million steps, so this may be an endless loop", 0)
	end
	look(true)
	run.steps += SLICE
end

local function keep(getter: Getter): ()
	table.insert(getters, getter)
end

local function enter(number: number): ()
	entered[number] = true
end

local function assign(name: string): ()
	if is_sealed and not run.file then
		error(`this changes \`{name}\`, which is outside the game's state`, 0)
	end
end

local function assign_global(name: string): ()
	error(`\`{name}\` is not declared; write \`local\` before its first use, or check its spelling`, 0)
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

local in_order = quick.quicken(tables.in_order, tables.next)

-- Runs the script's top level, and gives what it returns.
function guards.load(chunk: (...any) -> ...any): any
	getters = {}
	local finish_loading, script, hides_writes = chunk(keep, enter, assign, assign_global, in_order, more_steps, protect, once, run)
	run.steps = SLICE
	if not run.file then
		run.hides_writes = hides_writes
	elseif hides_writes and not run.frozen then
		protect()
	end
	local returned = script()
	finish_loading()
	return returned
end

-- The strategy file that was choosing has done so, or has failed.
function guards.leave_file(): ()
	getters, run.file = NO_GETTERS, false
end

-- From now on the loaded script can change nothing that it has made, nor these. Gives the numbers of its
-- functions that have written outside themselves so far.
function guards.seal(...: any): { [number]: boolean }
	tables.seal(roots({ ... }))
	quick.note_constants(tables.constants)
	getters, is_sealed = NO_GETTERS, true
	return entered
end

local function is_object(value: any): boolean
	return type(value) == "table" or type(value) == "function"
end

local function text_of_object(object: any): string
	local number = tables.constants[object]
	if number and number > 0 then
		return format("%s: constant %d", type(object), number)
	end
	note_call()
	if not serials[object] then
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

local function after_calling_back(outer: string | false, ...: any): ...any
	run.called_back_by = outer
	return ...
end

local function calling_back(name: string, work: (...any) -> ...any): (...any) -> ...any
	return function(...: any): ...any
		local outer = run.called_back_by
		run.called_back_by = name
		return after_calling_back(outer, work(...))
	end
end

guards.library.table.sort = calling_back("table.sort", table.sort :: any)
guards.library.table.foreachi = calling_back("table.foreachi", (table :: any).foreachi)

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
guards.library.string.gsub = calling_back("string.gsub", limited(string.gsub :: any))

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
