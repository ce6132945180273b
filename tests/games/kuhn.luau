--!strict
-- Kuhn poker. Both players put in a chip, and get one of three cards. Either may bet one more, which
-- the other calls or folds to. The higher card takes the pot.

type State = { bettor: number }

local HAND = { "hand1", "hand2" }

local function setup(): State
	new_pile("deck", "nobody")
	for card = 1, 3 do
		add("deck", card)
	end
	for seat = 1, 2 do
		new_pile(HAND[seat], seat)
		deal("deck", HAND[seat])
	end
	return { bettor = 0 }
end

local function award(winner: number, chips: number): ()
	pay(if winner == 1 then { chips, -chips } else { -chips, chips })
end

local function showdown(chips: number): ()
	award(if reveal(HAND[1])[1] > reveal(HAND[2])[1] then 1 else 2, chips)
end

local function turn(state: State, seat: number): ()
	local move = ask(seat, "bet", if state.bettor == 0 then { "check", "bet" } else { "fold", "call" })
	if move == "bet" then
		count("bet")
		state.bettor = seat
	elseif move == "fold" then
		award(state.bettor, 1)
	elseif move == "call" then
		showdown(2)
	elseif seat == 2 then
		showdown(1)
	end
end

return {
	about = "Poker with three cards and one bet",
	seats = 2,
	events = { bet = "Bets" },
	setup = setup,
	turn = turn,
}
