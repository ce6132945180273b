--!strict
-- Rock, paper, scissors, where each sign wins a different number of chips.

local SIGNS = { "rock", "paper", "scissors" }
local BEATS: { [string]: string } = { rock = "scissors", paper = "rock", scissors = "paper" }
local CHIPS: { [string]: number } = { rock = 50, paper = 25, scissors = 5 }

local function winnings(sign: string, other: string): number
	return if BEATS[sign] == other then CHIPS[sign] else 0
end

local function turn(): ()
	local signs: { string } = ask_all("sign", { SIGNS, SIGNS })
	local chips = winnings(signs[1], signs[2]) - winnings(signs[2], signs[1])
	pay({ chips, -chips })
end

return {
	about = "Rock, paper, scissors for uneven stakes",
	seats = 2,
	setup = function(): {}
		return {}
	end,
	turn = turn,
}
