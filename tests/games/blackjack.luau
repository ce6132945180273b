--!strict
-- Blackjack with an endless deck: hit or stand, no bonus, and a dealer who stands on every 17.
-- Each card is a turn.

type Hand = { total: number, has_ace: boolean }
type State = { player: Hand, dealer: Hand, has_stood: boolean }

local function draw_into(hand: Hand): ()
	local card = weighted({ 1, 1, 1, 1, 1, 1, 1, 1, 1, 4 })
	hand.total += card
	hand.has_ace = hand.has_ace or card == 1
end

local function value(hand: Hand): number
	return if hand.has_ace and hand.total <= 11 then hand.total + 10 else hand.total
end

local function setup(): State
	local state = { player = { total = 0, has_ace = false }, dealer = { total = 0, has_ace = false }, has_stood = false }
	draw_into(state.player)
	draw_into(state.player)
	draw_into(state.dealer)
	return state
end

local function turn(state: State, seat: number): ()
	if state.has_stood then
		draw_into(state.dealer)
		local theirs = value(state.dealer)
		if theirs >= 17 then
			pay({ rules.stake * (if theirs > 21 then 1 else math.sign(value(state.player) - theirs)) })
		end
	elseif ask(seat, "card", { "hit", "stand" }) == "stand" then
		state.has_stood = true
	else
		draw_into(state.player)
		if state.player.total > 21 then
			pay({ -rules.stake })
		end
	end
end

return { seats = 1, options = { stake = { default = 1, min = 1, max = 1000 } }, setup = setup, turn = turn }
