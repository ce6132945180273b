--!strict
-- A script's calls for piles of cards. The engine keeps the cards, in the dealer.

local MAX_AT_ONCE = 1000

local run: any, checks: any, api: { [string]: any }, dealer: { [string]: (...any) -> ...any }, sentence: (...any) -> string = ...
local check_whole: (string, any, number, number) -> (), only_in_rules: (string) -> () = checks.whole, checks.only_in_rules
local check_seat: (any) -> number = checks.seat

local pile_numbers: { [string]: number } = {}

local function no_pile(name: string): number
	error(`there is no pile "{name}"; make it in setup with new_pile`, 0)
end

local function pile(name: string): number
	return pile_numbers[name] or no_pile(name)
end

function api.new_pile(name: string, seen_by: any): ()
	local state = run.at.state
	if run.doing ~= "rules" or state ~= nil or type(name) ~= "string" then
		error("only setup may call new_pile, with a text as the pile's name", 0)
	end
	pile_numbers[name] = pile_numbers[name] or dealer.number(name)
	if seen_by == "all" or seen_by == "nobody" then
		dealer.new_pile(pile(name), seen_by == "all")
	else
		check_whole('who sees a pile, if not "all" or "nobody",', seen_by, 1, run.seat_count)
		dealer.new_pile(pile(name), false, seen_by)
	end
end

function api.add(name: string, card: any, copies: number?): ()
	only_in_rules("add")
	check_whole("the number of copies", copies or 1, 0, MAX_AT_ONCE)
	dealer.add(pile(name), card, copies or 1)
end

function api.deal(from: string, to: string, cards: number?, spare: string?): any
	only_in_rules("deal")
	if cards ~= nil then
		check_whole("the number of cards to deal", cards, 0, MAX_AT_ONCE)
	end
	return dealer.deal(pile(from), pile(to), cards or 1, if spare ~= nil then pile(spare) else nil, run.draw_for_dealer)
end

function api.move_card(card: any, from: string, to: string): ()
	only_in_rules("move_card")
	dealer.move_card(card, pile(from), pile(to))
end

function api.move_all(from: string, to: string): ()
	only_in_rules("move_all")
	dealer.move_all(pile(from), pile(to))
end

function api.put_on_top(card: any, from: string, to: string): ()
	only_in_rules("put_on_top")
	dealer.move_card(card, pile(from), pile(to), true)
end

function api.put_on_bottom(card: any, from: string, to: string): ()
	only_in_rules("put_on_bottom")
	dealer.move_card(card, pile(from), pile(to), false)
end

function api.shuffle(name: string): ()
	only_in_rules("shuffle")
	dealer.shuffle(pile(name))
end

function api.swap(one: string, other: string): ()
	only_in_rules("swap")
	if pile(one) ~= pile(other) then
		dealer.pass_round(pile(one), pile(other))
	end
end

function api.pass_round(names: { string }): ()
	only_in_rules("pass_round")
	if type(names) ~= "table" then
		error('pass_round needs a list of piles, such as { "hand1", "hand2", "hand3" }', 0)
	end
	local numbers: { number } = {}
	for place = 1, #names do
		if table.find(numbers, pile(names[place])) then
			error(`pass_round has the pile "{names[place]}" twice; list each once`, 0)
		end
		numbers[place] = pile(names[place])
	end
	dealer.pass_round(table.unpack(numbers))
end

function api.clear(name: string): ()
	only_in_rules("clear")
	dealer.clear(pile(name))
end

function api.roll_into(name: string, sides: number, dice: number?): ()
	only_in_rules("roll_into")
	check_whole("the sides of a die", sides, 1, MAX_AT_ONCE)
	check_whole("the number of dice", dice or 1, 0, MAX_AT_ONCE)
	dealer.roll_into(pile(name), sides, dice or 1, run.draw_for_dealer)
end

-- With no seat, all see them.
local function tell_shown(seat: number?, cards: { any }, where: string): ()
	if run.told and #cards > 0 then
		local text = if seat then sentence("Seat %* sees %* %*.", seat, cards, where) else sentence("All see %* %*.", cards, where)
		table.insert(run.told :: any, { text = text, hearers = seat and check_seat(seat), is_aside = true })
	end
end

local function look_at(seat: number?, name: string, cards: number?): { any }
	if cards ~= nil then
		check_whole("the number of cards to look at", cards, 0, MAX_AT_ONCE)
	end
	local shown = { dealer.look_at(pile(name), seat, cards, run.draw_for_dealer) }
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
	only_in_rules("show")
	if seat ~= nil then
		check_seat(seat)
	end
	dealer.show(card, pile(name), seat)
	if run.told then
		tell_shown(seat, { card }, `in {name}`)
	end
end

function api.size(name: string): number
	return dealer.size(pile(name))
end

-- The seat whose sight limits the running code, if any does.
local function looking(): number?
	return if run.doing == "strategy" or run.doing == "moves" then run.at.chooser else nil
end

function api.cards_in(name: string): { any }
	return { dealer.cards_in(pile(name), looking()) }
end

function api.kinds_in(name: string): { any }
	return { dealer.kinds_in(pile(name), looking()) }
end

function api.for_sale(name: string, seat: number, money: number): { any }
	check_seat(seat)
	if type(money) ~= "number" then
		error(`for_sale needs the money that the seat can spend, not {money}`, 0)
	end
	return { dealer.for_sale(pile(name), seat, money, looking()) }
end

-- Each pile's size, and its cards if the seat sees them.
local function piles_seen_by(seat: number): { [string]: any }
	local seen: { [string]: any } = {}
	for _, name in { dealer.names() } do
		seen[name] = { size = dealer.size(pile_numbers[name]) }
	end
	for _, name in { dealer.names(seat) } do
		seen[name].cards = { dealer.cards_in(pile_numbers[name]) }
	end
	return seen
end

return piles_seen_by
