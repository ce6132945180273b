--!strict
-- The deck-builder's piles, and the ways in which cards move between them.

-- How many of each card each seat owns. All can count that, as cards are taken and scrapped openly.
type State = { owned: { { [string]: number } } }

local piles = {
	DECK = { "deck1", "deck2", "deck3", "deck4" },
	HAND = { "hand1", "hand2", "hand3", "hand4" },
	DISCARDS = { "discards1", "discards2", "discards3", "discards4" },
	-- Cards that a seat is looking at.
	ASIDE = { "aside1", "aside2", "aside3", "aside4" },
}

-- The discards become a new deck when the old one runs out.
function piles.draw(seat: number, number: number): ()
	deal(piles.DECK[seat], piles.HAND[seat], number, piles.DISCARDS[seat])
end

-- The different cards of one kind in a seat's hand.
function piles.in_hand(seat: number, kind: string): { string }
	local names: { string } = {}
	for _, name in kinds_in(piles.HAND[seat]) :: { string } do
		if cards[name].kind == kind then
			table.insert(names, name)
		end
	end
	return names
end

function piles.in_supply(name: string): boolean
	return table.find(kinds_in("supply"), name) ~= nil
end

function piles.take(state: State, seat: number, name: string, to: string): ()
	move_card(name, "supply", to)
	state.owned[seat][name] += 1
end

function piles.scrap(state: State, seat: number, name: string, from: string): ()
	move_card(name, from, "scrap")
	state.owned[seat][name] -= 1
	count("scrapped")
	tell("Seat %* scraps %*.", seat, cards[name].name)
end

-- Asks for one of some cards, or "none". It asks even if there are no cards, so that the others learn nothing of a hand.
function piles.may_choose(seat: number, question: string, names: { string }): string?
	local choice = ask(seat, question, { "none", table.unpack(names) })
	return if choice ~= "none" then choice else nil
end

return piles
