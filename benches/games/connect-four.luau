--!strict
-- Connect Four. Drop a disc into one of seven columns, each of which holds six. Four of yours in a
-- line win: across, upright or slanting. A full board with no such line is a draw.

-- A column lists the seats whose discs it holds, the lowest first.
type State = { columns: { { number } } }

local COLUMNS, ROWS, LINE = 7, 6, 4
local DIRECTIONS = { { 1, 0 }, { 0, 1 }, { 1, 1 }, { 1, -1 } }

local function setup(): State
	local columns: { { number } } = {}
	for column = 1, COLUMNS do
		columns[column] = {}
	end
	return { columns = columns }
end

local function open_columns(state: State): { number }
	local open: { number } = {}
	for column, discs in state.columns do
		if #discs < ROWS then
			table.insert(open, column)
		end
	end
	return open
end

-- How many of a seat's discs follow the top one of a column, in one direction.
local function run_from(state: State, seat: number, column: number, across: number, up: number): number
	local length = 0
	local x, y = column + across, #state.columns[column] + up
	while x >= 1 and x <= COLUMNS and state.columns[x][y] == seat do
		length += 1
		x += across
		y += up
	end
	return length
end

local function turn(state: State, seat: number): ()
	local column: number = ask(seat, "column", open_columns(state))
	table.insert(state.columns[column], seat)
	for _, direction in DIRECTIONS do
		local across, up = direction[1], direction[2]
		if 1 + run_from(state, seat, column, across, up) + run_from(state, seat, column, -across, -up) >= LINE then
			return win(seat)
		end
	end
	if #open_columns(state) == 0 then
		draw()
	end
end

return {
	about = "Drop discs into columns, and be first to have four in a line",
	seats = 2,
	setup = setup,
	turn = turn,
}
