--!strict
-- The sentences of `tell` and `print`. They are made only in a replay, so making one must never fail.

type Named = { number: number, text: string }

local MAX_DEPTH = 3

local pcall, tostring, format, gsub = pcall, tostring, string.format, string.gsub

-- A list is told as its entries, and any other table as `key: value`.
local function in_words(value: any, depth: number): string
	if type(value) ~= "table" then
		return if type(value) == "function" then "a function" else tostring(value)
	elseif depth > MAX_DEPTH then
		return "…"
	end
	local words: { string }, named: { Named }, listed = {}, {}, 0
	for place, entry in ipairs(value :: { any }) do
		words[place], listed = in_words(entry, depth + 1), place
	end
	for key, entry in value :: { [any]: any } do
		if type(key) ~= "number" or key % 1 ~= 0 or key < 1 or key > listed then
			local number: number = if type(key) == "number" then key else math.huge
			table.insert(named, { number = number, text = in_words(key, depth + 1) .. ": " .. in_words(entry, depth + 1) })
		end
	end
	table.sort(named, function(one: Named, other: Named): boolean
		return if one.number ~= other.number then one.number < other.number else one.text < other.text
	end)
	for _, entry in named do
		table.insert(words, entry.text)
	end
	local text = table.concat(words, ", ")
	return if depth > 1 then "(" .. text .. ")" else text
end

-- Where the values do not fit the pattern, as in "50% done", each `%*`, `%s` and `%d` takes one, and the rest stands.
return function(pattern: any, ...: any): string
	local text, values = in_words(pattern, 1), table.pack(...)
	for place = 1, values.n do
		values[place] = if type(values[place]) == "number" then values[place] else in_words(values[place], 1)
	end
	if values.n == 0 then
		return text
	end
	local fits, sentence = pcall(format :: any, text, table.unpack(values, 1, values.n))
	if fits then
		return sentence
	end
	local used = 0
	return (gsub(text, "%%[*sd]", function(mark: string): string
		used += 1
		return if used <= values.n then tostring(values[used]) else mark
	end))
end
