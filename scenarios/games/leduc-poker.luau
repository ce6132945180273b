--!strict
-- Leduc poker, the small hold'em of research on bluffing.
--
-- The deck has two cards of each of three ranks. Both players put in a chip and get one card. They
-- bet, one card is turned up, and they bet again. A pair with that card wins, or else the higher card.

type State = { stakes: { number }, raises: number }
type View = { seat: number, state: State }

local HAND = { "hand1", "hand2" }

local function setup(): State
	new_pile("deck", "nobody")
	new_pile("table", "all")
	for rank = 1, rules.ranks do
		add("deck", rank, 2)
	end
	for seat = 1, 2 do
		new_pile(HAND[seat], seat)
		tell_only(seat, "Seat %* is dealt a %*.", seat, deal("deck", HAND[seat]))
	end
	return { stakes = { rules.ante, rules.ante }, raises = 0 }
end

-- Any pair is above any single card.
local function strength(seat: number): number
	local card = cards_in(HAND[seat])[1]
	return if card == cards_in("table")[1] then rules.ranks + card else card
end

local function award_pot(state: State, winner: number): ()
	local chips = state.stakes[3 - winner]
	tell("Seat %* takes the pot, and is %* up.", winner, chips)
	pay(if winner == 1 then { chips, -chips } else { -chips, chips })
end

local function showdown(state: State): ()
	count("showdown")
	reveal(HAND[1])
	reveal(HAND[2])
	if strength(1) == strength(2) then
		tell("The pot is split.")
		return draw()
	end
	award_pot(state, if strength(1) > strength(2) then 1 else 2)
end

local function turn(state: State, seat: number): ()
	local rival = 3 - seat
	local is_first_round = size("table") == 0
	local bets = if state.raises == 0 then { "check" } else { "fold", "call" }
	if state.raises < rules.raises then
		table.insert(bets, "raise")
	end

	local bet = ask(seat, "bet", bets)
	tell("Seat %* %*s.", seat, bet)
	if bet == "fold" then
		count("fold")
		return award_pot(state, rival)
	end
	state.stakes[seat] = state.stakes[rival]
	if bet == "raise" then
		count("raise")
		state.stakes[seat] += if is_first_round then rules.first_raise else rules.second_raise
		state.raises += 1
	elseif bet == "call" or seat == 2 then
		-- A call, or a second check, closes the round.
		if not is_first_round then
			return showdown(state)
		end
		tell("A %* is turned up.", deal("deck", "table"))
		state.raises = 0
		end_turn(1)
	end
end

local function honest(view: View, bets: { string }): string
	local hand = strength(view.seat)
	if hand >= rules.ranks and table.find(bets, "raise") then
		return "raise"
	elseif view.state.raises == 0 then
		return "check"
	end
	return if hand > rules.ranks / 2 then "call" else "fold"
end

return {
	about = "Two rounds of betting on one card each, and one on the table",
	seats = 2,
	options = {
		ranks = { default = 3, min = 2, max = 13, about = "Ranks in the deck, which has two cards of each" },
		ante = { default = 1, min = 1, max = 10, about = "Chips that each puts in before the deal" },
		first_raise = { default = 2, min = 1, max = 20, about = "Chips in a raise before the card is turned up" },
		second_raise = { default = 4, min = 1, max = 20, about = "Chips in a raise after it" },
		raises = { default = 2, min = 1, max = 4, about = "Raises allowed in a round" },
	},
	events = { raise = "Raises", fold = "Hands folded", showdown = "Hands shown down" },
	setup = setup,
	turn = turn,
	strategies = {
		{ name = "honest", about = "Raises with a pair or the top rank, and folds a low card", choose = honest },
	},
}
