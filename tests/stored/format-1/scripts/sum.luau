-- It loops over a table of text keys, but the order does not matter.
local FACES = { wood = 2, ore = 4, wheat = 6, clay = 8 }
return {
	setup = function()
		return {}
	end,
	play = function()
		local total = 0
		for _, faces in FACES do
			total += faces
		end
		win(if roll(total) <= 12 then 1 else 2)
	end,
}
