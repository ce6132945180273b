--!strict
-- A game of deduction, modelled on Love Letter.
--
-- Each player holds one card of sixteen. On your turn, draw a second and play one of the two. A round
-- goes to the last player in it or, once the deck is empty, to the highest card. Win three rounds.

type State = { rounds_won: { number }, is_hiding: { boolean } }
type View = { seat: number, state: State, seen: { [string]: { string }? } }
-- A card, then the seat that it is aimed at, if any, and then a guess.
type Play = { any }

local CARDS = { "sleuth", "snoop", "duellist", "hermit", "bailiff", "swindler", "diva", "heir" }
local RANK = { sleuth = 1, snoop = 2, duellist = 3, hermit = 4, bailiff = 5, swindler = 6, diva = 7, heir = 8 } :: { [string]: number }
local COPIES = { 5, 2, 2, 2, 2, 1, 1, 1 }

local HAND = { "hand1", "hand2", "hand3", "hand4" }
local DISCARDS = { "discards1", "discards2", "discards3", "discards4" }

local function copies(card: string): number
	return if card == "sleuth" then rules.sleuths else COPIES[RANK[card]]
end

local function held(seat: number): string
	return cards_in(HAND[seat])[1]
end

-- Once the deck is empty, the card that was set aside is drawn.
local function draw_card(seat: number): ()
	tell_only(seat, "Seat %* draws the %*.", seat, deal("deck", HAND[seat], 1, "aside"))
end

local function deal_round(): ()
	shuffle("deck")
	deal("deck", "aside")
	if seats == 2 then
		deal("deck", "face_up", 3)
		tell("Out of this round: %*.", cards_in("face_up"))
	end
	for seat = 1, seats do
		draw_card(seat)
	end
end

local function setup(): State
	new_pile("deck", "nobody")
	new_pile("aside", "nobody")
	new_pile("face_up", "all")
	for seat = 1, seats do
		new_pile(HAND[seat], seat)
		new_pile(DISCARDS[seat], "all")
	end
	for _, card in CARDS do
		add("deck", card, copies(card))
	end
	deal_round()
	local is_hiding: { boolean } = table.create(seats, false :: boolean)
	return { rounds_won = table.create(seats, 0), is_hiding = is_hiding }
end

local function knock_out(seat: number): ()
	count("knockout")
	tell("Seat %* is out of the round.", seat)
	if size(HAND[seat]) > 0 then
		tell("It held the %*.", held(seat))
	end
	move_all(HAND[seat], DISCARDS[seat])
	eliminate(seat)
end

-- What the cards that are aimed at a seat do.
local AIMED: { [string]: (seat: number, target: number, guess: string) -> () } = {}

-- Name a card other than the sleuth. If the target holds it, they are out.
function AIMED.sleuth(_seat: number, target: number, guess: string): ()
	tell("It guesses the %*.", guess)
	if held(target) == guess then
		count("good_guess")
		knock_out(target)
	end
end

-- Look at the target's card.
function AIMED.snoop(seat: number, target: number): ()
	peek(seat, HAND[target])
end

-- Show each other your cards. The lower one is out.
function AIMED.duellist(seat: number, target: number): ()
	peek(seat, HAND[target])
	peek(target, HAND[seat])
	if held(seat) ~= held(target) then
		knock_out(if RANK[held(seat)] < RANK[held(target)] then seat else target)
	end
end

-- The target, who may be you, discards their card and draws another.
function AIMED.bailiff(_seat: number, target: number): ()
	local card = held(target)
	move_card(card, HAND[target], DISCARDS[target])
	tell("Seat %* discards the %*.", target, card)
	if card == "heir" then
		knock_out(target)
	else
		draw_card(target)
	end
end

-- Trade cards with the target.
function AIMED.swindler(seat: number, target: number): ()
	swap(HAND[seat], HAND[target])
	for _, trader in { seat, target } do
		tell_only(trader, "Seat %* now holds the %*.", trader, held(trader))
	end
end

local function plays_of(state: State, seat: number, card: string): { Play }
	local plays: { Play } = {}
	for _, target in seats_in() do
		local may_aim = AIMED[card] ~= nil and not state.is_hiding[target] and (target ~= seat or card == "bailiff")
		if may_aim and card == "sleuth" then
			for rank = 2, #CARDS do
				table.insert(plays, { card, target, CARDS[rank] } :: Play)
			end
		elseif may_aim then
			table.insert(plays, { card, target } :: Play)
		end
	end
	-- With nobody to aim at, a card does nothing.
	return if #plays > 0 then plays else { { card } :: Play }
end

local function legal_plays(state: State, seat: number): { Play }
	local hand = kinds_in(HAND[seat])
	-- The diva will not share a hand with the bailiff or the swindler.
	if table.find(hand, "diva") and (table.find(hand, "bailiff") or table.find(hand, "swindler")) then
		hand = { "diva" }
	end
	local plays: { Play } = {}
	for _, card in hand do
		for _, play in plays_of(state, seat, card) do
			table.insert(plays, play)
		end
	end
	return plays
end

-- The highest card wins, and then the highest sum of discards.
local function showdown(): { number }
	count("showdown")
	tell("The deck is empty, and the hands are shown.")
	local best, winners = 0, {}
	for _, seat in seats_in() do
		reveal(HAND[seat])
		local standing = 100 * RANK[held(seat)]
		for _, card in cards_in(DISCARDS[seat]) do
			standing += RANK[card]
		end
		if standing > best then
			best, winners = standing, { seat }
		elseif standing == best then
			table.insert(winners, seat)
		end
	end
	return winners
end

local function end_round(state: State): ()
	local winners = if #seats_in() == 1 then seats_in() else showdown()
	for _, seat in winners do
		state.rounds_won[seat] += 1
		tell("Seat %* wins the round, and has won %*.", seat, state.rounds_won[seat])
	end
	for seat = 1, seats do
		if not is_in(seat) then
			bring_back(seat)
		end
	end
	if math.max(table.unpack(state.rounds_won)) == rules.rounds then
		return win_highest(state.rounds_won)
	end

	for seat = 1, seats do
		move_all(HAND[seat], "deck")
		move_all(DISCARDS[seat], "deck")
		state.is_hiding[seat] = false
	end
	move_all("aside", "deck")
	move_all("face_up", "deck")
	deal_round()
	end_turn(winners[1])
end

local function turn(state: State, seat: number): ()
	state.is_hiding[seat] = false
	draw_card(seat)
	local play = ask(seat, "play", legal_plays(state, seat))
	local card, target = play[1], play[2]
	move_card(card, HAND[seat], DISCARDS[seat])
	if target then
		tell("Seat %* plays the %* on seat %*.", seat, card, target)
		AIMED[card](seat, target, play[3])
	else
		tell("Seat %* plays the %*.", seat, card)
	end
	if card == "hermit" then
		-- Nobody may aim at a hermit until their next turn.
		state.is_hiding[seat] = true
	elseif card == "heir" then
		knock_out(seat)
	end

	if #seats_in() == 1 or size("deck") == 0 then
		end_round(state)
	end
end

-- How many of each card a seat cannot see.
local function unseen_by(seat: number): { [string]: number }
	local unseen = {}
	for _, card in CARDS do
		unseen[card] = copies(card)
	end
	for _, pile in { HAND[seat], "face_up", table.unpack(DISCARDS, 1, seats) } do
		for _, card in cards_in(pile) do
			unseen[card] -= 1
		end
	end
	return unseen
end

local function promise(view: View, play: Play, unseen: { [string]: number }): number
	local card, target, guess = play[1], play[2], play[3]
	local hand = cards_in(HAND[view.seat])
	local kept = if hand[1] == card then hand[2] else hand[1]
	local seen = target and view.seen[HAND[target]]
	local known: string? = seen and seen[1]
	if card == "heir" or (target == view.seat and kept == "heir") then
		return -100
	elseif known and (guess == known or (card == "bailiff" and known == "heir")) then
		return 100
	elseif card == "duellist" and target then
		return RANK[kept] + 10 * math.sign(RANK[kept] - (if known then RANK[known] else 4))
	end
	return RANK[kept] + (if guess then unseen[guess] / 10 elseif target == view.seat then -1 else 0)
end

local function counter(view: View, plays: { Play }): Play
	local unseen = unseen_by(view.seat)
	local best, best_promise = {}, -math.huge
	for _, play in plays do
		local worth = promise(view, play, unseen)
		if worth > best_promise then
			best, best_promise = { play }, worth
		elseif worth == best_promise then
			table.insert(best, play)
		end
	end
	return pick(best)
end

return {
	about = "Hold one card, work out the others, and be the last one in",
	seats = { min = 2, max = 4, default = 3 },
	options = {
		rounds = { default = 3, min = 1, max = 7, about = "Rounds that a player must win" },
		sleuths = { default = COPIES[1], min = 0, max = 10, about = "Sleuths in the deck" },
	},
	events = { knockout = "Players put out of a round", good_guess = "Right guesses", showdown = "Rounds that used up the deck" },
	setup = setup,
	turn = turn,
	scores = function(state: State): { number }
		return state.rounds_won
	end,
	strategies = {
		{ name = "counter", about = "Keeps its higher card, uses what it has seen, and guesses the commonest card", choose = counter },
	},
}
