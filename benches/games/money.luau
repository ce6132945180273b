--!strict
-- For the deck-builder: buys the dearest of a Galleon, a Guinea and a Shilling, and plays no action.

local WANTED = { "galleon", "guinea", "shilling" }

return function(view: { question: string }, moves: { any }): any
	if view.question == "buy" then
		for _, name in WANTED do
			if table.find(moves, name) then
				return name
			end
		end
	end
	return moves[1]
end
