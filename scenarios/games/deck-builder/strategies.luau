--!strict
-- The deck-builder's yardsticks: money alone, and money with one action card.

type State = { owned: { { [string]: number } }, coins: number }
type View = { seat: number, state: State, question: string }
type Plan = { card: string, copies: number, overpay: number }

-- The move that rates highest. "none" rates 0.
local function best(moves: { string }, rate: (name: string) -> number): string
	local choice, highest = moves[1], -math.huge
	for _, name in moves do
		local rating = if name == "none" then 0 else rate(name)
		if rating > highest then
			choice, highest = name, rating
		end
	end
	return choice
end

-- About how many coins a card brings to a hand.
local function use(name: string): number
	local card = cards[name]
	return if card.kind == "action" then card.cost / 2 else card.coins
end

local function is_rubbish(view: View, name: string): boolean
	local coins = 0
	for owned, copies in view.state.owned[view.seat] do
		coins += copies * cards[owned].coins
	end
	-- Pennies go only while the deck can still pay for a Guinea.
	return name == "barnacle" or name == "dinghy" or (name == "penny" and coins > cards.guinea.cost + 1)
end

local function wish(view: View, name: string, plan: Plan?): number
	if plan and name == plan.card and view.state.owned[view.seat][name] < plan.copies then
		local is_overpaying = view.question == "buy" and view.state.coins > cards[name].cost + plan.overpay
		if not is_overpaying then
			-- Only a Galleon comes first.
			return cards.galleon.cost - 0.5
		end
	end
	local is_wanted = name == "galleon" or name == "guinea" or name == "shilling"
	return if is_wanted then cards[name].cost elseif name == "barnacle" then -2 else -1
end

local function steer(view: View, fates: { { string } }): { string }
	local name = fates[1][2]
	return fates[if is_rubbish(view, name) then 1 elseif use(name) <= 1 then 2 else 3]
end

local function choose(view: View, moves: { any }, plan: Plan?): any
	local question = view.question
	if question == "steer" then
		return steer(view, moves)
	end
	return best(moves, function(name: string): number
		local card = cards[name]
		if question == "buy" or question == "take" then
			return wish(view, name, plan)
		elseif question == "play" or question == "play twice" then
			return 1 + 10 * card.actions + card.cost
		elseif question == "discard" or question == "put back" then
			return -use(name)
		elseif question == "sift" or question == "recover" then
			return if question == "sift" then 1.5 - use(name) else use(name) - 1.5
		elseif question == "scrap" then
			return if is_rubbish(view, name) then 2 - use(name) else -1
		elseif question == "refit" then
			return if name == "dinghy" or name == "guinea" then card.cost else -card.cost
		elseif question == "assay" then
			return if name == "guinea" then -1 else card.coins
		end
		-- It always reacts, and always pawns.
		return 1
	end)
end

return {
	money = function(view: View, moves: { any }): any
		return choose(view, moves, nil)
	end,
	money_with = choose,
}
