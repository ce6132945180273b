--!strict
-- A strategy for the deck-builder that builds an engine from whatever the market has. It thins its deck,
-- attacks, adds cards that draw and cards that give actions, then coins, and at last buys ships. What the
-- market lacks, it makes up for with money.

local strategies = require("./strategies")

type State = { owned: { { [string]: number } }, actions: number, coins: number }
type View = { seat: number, state: State, question: string }
-- `coins` is all that the deck's cards pay. `room` is how many more cards that end a turn's actions it has use for.
type Deck = { owned: { [string]: number }, size: number, coins: number, draws: number, room: number }

local function survey(view: View): Deck
	local deck: Deck = { owned = view.state.owned[view.seat], size = 0, coins = 0, draws = 0, room = 1 }
	for name, copies in deck.owned do
		local card = cards[name]
		deck.size += copies
		deck.coins += copies * card.coins
		deck.draws += copies * card.draws
		-- A Scrapyard is soon done with, and a Double Shift gives back its action.
		if card.kind == "action" and name ~= "scrapyard" and name ~= "double_shift" then
			deck.room += copies * (card.actions - 1)
		end
	end
	-- In a large deck, two such cards seldom meet.
	deck.room += math.max(deck.size - deck.draws, 0) // 11
	return deck
end

local function left(name: string): number
	local copies = 0
	for _, card in cards_in("supply") :: { string } do
		copies += if card == name then 1 else 0
	end
	return copies
end

local function lead(view: View): number
	local own, best_rival = 0, 0
	for seat, owned in view.state.owned do
		local points = 0
		for name, copies in owned do
			points += copies * cards[name].points
		end
		if seat == view.seat then
			own = points
		else
			best_rival = math.max(best_rival, points)
		end
	end
	return own - best_rival
end

local function wish_for_ship(view: View, deck: Deck, name: string, galleons: number): number
	if name == "galleon" then
		-- It does not end a game that it would lose.
		if galleons == 1 and lead(view) + cards.galleon.points < 0 then
			return -1
		end
		return if deck.coins >= 13 or galleons <= 6 then 100 else 45
	elseif name == "schooner" then
		return if galleons <= 3 then 95 elseif galleons <= 4 then 48 else -1
	end
	return if galleons <= 2 then 35 else -1
end

-- How much it wants a card, from 100 down. It takes nothing that rates below 0.
local function wish(view: View, deck: Deck, name: string, galleons: number): number
	local card, owned = cards[name], deck.owned
	local copies, has_room = owned[name], deck.room > 0
	if card.kind == "ship" then
		return wish_for_ship(view, deck, name, galleons)
	elseif name == "scrapyard" then
		return if copies == 0 and deck.size <= 12 and owned.penny >= 6 then 75 else -1
	elseif name == "wrecker" and copies < 2 and left("barnacle") > 3 then
		return 90
	elseif name == "pilot" then
		return if copies + owned.scrapyard < 2 and owned.penny >= 4 then 80 else -1
	elseif name == "press_gang" then
		return if copies == 0 then 70 elseif copies == 1 and has_room then 32 else -1
	elseif name == "guinea" then
		return if copies == 0 or deck.coins < 12 then 78 else 55
	elseif name == "shilling" then
		return if deck.coins < 6 then 60 else 30
	elseif name == "observatory" then
		return 58
	elseif name == "town_crier" or name == "chart_room" then
		return if has_room then 47 + card.draws else -1
	elseif name == "quay" or name == "regatta" then
		return if deck.room < 0 or (deck.room == 0 and deck.draws >= 5) then 40 + card.coins else -1
	elseif name == "fish_market" then
		return 38
	elseif name == "pawnbroker" then
		return if copies == 0 and has_room and owned.scrapyard == 0 and owned.penny >= 6 then 36 else -1
	elseif name == "sea_wall" then
		return if copies == 0 and has_room then 10 else -1
	end
	return if name == "barnacle" then -2 else -1
end

-- Cards that give actions come first. With actions to spare it draws, and with its last one it attacks.
local function urge_to_play(view: View, deck: Deck, name: string): number
	local card = cards[name]
	if name == "double_shift" or card.actions > 0 then
		return 100 + card.actions + card.draws
	elseif name == "scrapyard" then
		return if deck.owned.dinghy + deck.owned.barnacle + deck.owned.penny >= 6 then 30 else 1
	elseif name == "wrecker" and left("barnacle") > 0 then
		return 50
	elseif name == "press_gang" then
		return 20
	end
	return 2 + card.coins + card.draws * (if view.state.actions > 1 then 12 else 2)
end

-- It keeps enough money to buy more, and keeps its ships once the end is near.
local function urge_to_scrap(deck: Deck, name: string, galleons: number): number
	if name == "barnacle" then
		return 3
	elseif name == "dinghy" and galleons > 3 then
		return 2
	end
	return if name == "penny" and deck.coins > 6 and galleons > 4 then 1 else -1
end

local function engine(view: View, moves: { any }): any
	local question = view.question
	if #moves == 1 then
		return moves[1]
	elseif question ~= "buy" and question ~= "play" and question ~= "scrap" then
		return strategies.money(view, moves)
	end

	local deck, galleons = survey(view), left("galleon")
	local best, best_rating = "none", 0
	for _, name in moves :: { string } do
		if name ~= "none" then
			local rating = if question == "buy"
				then wish(view, deck, name, galleons)
				elseif question == "play" then urge_to_play(view, deck, name)
				else urge_to_scrap(deck, name, galleons)
			if rating > best_rating then
				best, best_rating = name, rating
			end
		end
	end
	return best
end

return engine
