--!strict
-- A script's calls that show cards, which a replay tells. The dealer has the other calls for piles.

local run: any, checks: any, api: { [string]: any }, dealer: { [string]: (...any) -> ...any }, sentence: (...any) -> string = ...
local only_in_rules: (string) -> (), check_seat: (any) -> number = checks.only_in_rules, checks.seat

-- With no seat, all see them.
local function tell_shown(seat: number?, cards: { any }, where: string): ()
	if #cards > 0 then
		local text = if seat then sentence("Seat %* sees %* %*.", seat, cards, where) else sentence("All see %* %*.", cards, where)
		table.insert(run.told :: any, { text = text, hearers = seat and check_seat(seat), is_aside = true })
	end
end

local function look_at(seat: number?, name: string, cards: number?): { any }
	local shown = dealer.look_at(name, seat, cards)
	if run.told then
		tell_shown(seat, shown, `{if cards then "on top of" else "in"} {name}`)
	end
	return shown
end

function api.peek(seat: number, name: string, cards: number?): { any }
	only_in_rules("peek")
	check_seat(seat)
	return look_at(seat, name, cards)
end

function api.reveal(name: string, cards: number?): { any }
	only_in_rules("reveal")
	return look_at(nil, name, cards)
end

function api.show(card: any, name: string, seat: number?): ()
	dealer.show(card, name, seat)
	if run.told then
		tell_shown(seat, { card }, `in {name}`)
	end
end

-- Each pile's size, and its cards if the seat sees them.
local function piles_seen_by(seat: number): { [string]: any }
	local seen: { [string]: any } = {}
	for _, name in dealer.names() do
		seen[name] = { size = api.size(name) }
	end
	for _, name in dealer.names(seat) do
		seen[name].cards = dealer.all_cards_in(name)
	end
	return seen
end

return piles_seen_by
