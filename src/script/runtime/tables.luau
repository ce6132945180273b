--!strict
-- A script's tables: the order of their keys, the constants among them, and their copies.
--
-- Luau's own order depends on a table's past and on addresses, so equal positions could differ in it.

type Table = { [any]: any }
type Numbers = { [any]: number }

-- Scripts get another `next`.
local next, whereabouts = next, debug.info

local KINDS: { [string]: number } = { number = 1, string = 2, boolean = 3, table = 4, ["function"] = 4 }
local OBJECT = 4

-- The tables and functions that outlive the loading of the script. Each has a number that is the same
-- in every run, or 0 if it can be reached only as a key.
local constants: Numbers = {}
-- The keys of constants in order, or `false` for a list.
local constant_keys: { [any]: { any } | false } = {}

local tables = {
	constants = constants,
	-- Gives the values through which a table that is not a constant can be told from others.
	roots = function(): { any }
		return {}
	end,
}

local function is_list(owner: Table): boolean
	local place = 0
	for key in owner do
		place += 1
		if key ~= place then
			return false
		end
	end
	return true
end

-- Numbers, then texts, then booleans, then the tables and functions that have `numbers`, with others left out.
local function sorted(keys: { any }, numbers: Numbers): { any }
	local by_kind: { { any } } = { {}, {}, {}, {} }
	for _, key in keys do
		local kind = KINDS[type(key)]
		if kind ~= OBJECT or (numbers[key] or 0) > 0 then
			table.insert(by_kind[kind], key)
		end
	end
	table.sort(by_kind[1])
	table.sort(by_kind[2])
	table.sort(by_kind[3], function(one: any, other: any): boolean
		return other and not one
	end)
	table.sort(by_kind[OBJECT], function(one: any, other: any): boolean
		return numbers[one] < numbers[other]
	end)
	local all = by_kind[1]
	for kind = 2, OBJECT do
		table.move(by_kind[kind], 1, #by_kind[kind], #all + 1, all)
	end
	return all
end

-- With whether they are all numbers, or all texts.
local function keys_of(owner: Table): ({ any }, boolean)
	local keys, kind = {}, type((next(owner)))
	local are_alike = kind == "number" or kind == "string"
	for key in owner do
		table.insert(keys, key)
		are_alike = are_alike and type(key) == kind
	end
	return keys, are_alike
end

-- In order, the keys whose values are tables or functions that have no number yet.
local function keys_of_objects(owner: Table, numbers: Numbers): { any }
	local keys = {}
	for key, value in owner do
		if KINDS[type(value)] == OBJECT and not numbers[value] then
			table.insert(keys, key)
		end
	end
	return if #keys > 0 then sorted(keys, numbers) else keys
end

-- Numbers the tables and functions that the roots lead to, after the constants, in an order that depends
-- only on what they hold.
local function number_from(roots: { any }): Numbers
	local numbers: Numbers, found: { any }, count = table.clone(constants), {}, 0
	for _ in constants do
		count += 1
	end
	local function meet(value: any): ()
		if KINDS[type(value)] == OBJECT and not numbers[value] then
			table.insert(found, value)
			numbers[value] = count + #found
		end
	end
	for _, root in roots do
		meet(root)
	end
	-- A key that has gained its number can lead to more.
	repeat
		local known, place = #found, 1
		while found[place] do
			local owner: Table = found[place]
			if type(found[place]) == "table" then
				for _, key in keys_of_objects(owner, numbers) do
					meet(owner[key])
				end
			end
			place += 1
		end
	until #found == known
	return numbers
end

local function ordered_keys(owner: Table): { any }
	local keys, are_alike = keys_of(owner)
	if are_alike or #keys < 2 then
		table.sort(keys)
		return keys
	end
	local ordered = sorted(keys, constants)
	if #ordered < #keys then
		ordered = sorted(keys, number_from(tables.roots()))
	end
	if #ordered < #keys then
		error("this table's keys are tables from outside the state, which have no order to loop in; use names or numbers as its keys", 0)
	end
	return ordered
end

-- `next`, in the order of loops.
function tables.next(owner: Table, last: any): (any, any)
	if type(owner) ~= "table" then
		error(`next and pairs need a table, not {type(owner)}`, 0)
	elseif last == nil then
		-- Mostly this only asks whether the table is empty, which is not worth a sort.
		local first = next(owner)
		local kind = type(first)
		for key in owner do
			if type(key) ~= kind or KINDS[kind] > 2 then
				first = ordered_keys(owner)[1]
				break
			elseif key < first then
				first = key
			end
		end
		return first, if first ~= nil then owner[first] else nil
	end
	-- A loop may remove the key that it is at.
	local with_last = table.clone(owner)
	with_last[last] = true
	local keys = ordered_keys(with_last)
	local key = keys[table.find(keys, last) :: number + 1]
	return key, if key ~= nil then owner[key] else nil
end

-- Takes what stands after `in`, and gives what the loop is to use instead. `tables.rs` settles the usual cases first.
function tables.in_order(looped: any, subject: any, start: any): (any, any, any)
	if looped == tables.next and start == nil and type(subject) == "table" then
		looped = subject
	elseif type(looped) ~= "table" then
		return looped, subject, start
	end
	local known = constant_keys[looped]
	if known == nil then
		known = not is_list(looped) and ordered_keys(looped)
		if constants[looped] then
			constant_keys[looped] = known
		end
	end
	if not known then
		return looped, nil, nil
	end
	local keys, place = known :: { any }, 0
	-- A loop over a list goes on to entries that are added meanwhile, however Luau keeps that list.
	local can_grow = keys[1] == 1 and keys[#keys] == #keys
	local function visit(): (any, any)
		while place < #keys do
			place += 1
			local value = rawget(looped, keys[place])
			if value ~= nil then
				return keys[place], value
			end
		end
		place += 1
		local added = if can_grow then rawget(looped, place) else nil
		return if added ~= nil then place else nil, added
	end
	return visit, nil, nil
end

-- Makes constants of all that the roots lead to, and freezes them.
function tables.seal(roots: { any }): ()
	local numbers, unsealed = number_from(roots), table.clone(roots)
	while #unsealed > 0 do
		local value = table.remove(unsealed)
		if KINDS[type(value)] ~= OBJECT or constants[value] then
			continue
		end
		constants[value] = numbers[value] or 0
		if type(value) == "table" then
			for key, inner in value :: Table do
				if KINDS[type(key)] == OBJECT or KINDS[type(inner)] == OBJECT then
					table.insert(unsealed, key)
					table.insert(unsealed, inner)
				end
			end
			if not table.isfrozen(value :: Table) then
				table.freeze(value :: Table)
			end
		end
	end
end

-- The copy of each table that the copy in progress has met.
local twins: Table = {}

local function copy(value: any): any
	if type(value) == "function" then
		local file, line = whereabouts(value :: () -> (), "sl")
		error(`{file}:{line}: this function is kept in the state, which holds only numbers, text, booleans, and tables of them`, 0)
	end
	local twin: Table = table.clone(value :: Table)
	twins[value] = twin
	for key, inner in value :: Table do
		if (type(inner) == "table" or type(inner) == "function") and not constants[inner] then
			twin[key] = twins[inner] or copy(inner)
		end
		if (type(key) == "table" or type(key) == "function") and not constants[key] then
			twin[twins[key] or copy(key)], twin[key] = twin[key], nil
		end
	end
	if table.isfrozen(value :: Table) then
		table.freeze(twin)
	end
	return twin
end

-- Two references to one table lead to one copy. Constants are not copied.
function tables.copy(state: any): any
	table.clear(twins)
	return if constants[state] then state else copy(state)
end

return tables
