--!strict
-- Hex, on a rhombus of hexagons.
--
-- In turn, put a stone on an empty cell. Seat 1 wins with a chain of stones from the top row to the
-- bottom one, and seat 2 with a chain from the left column to the right one. Each row lies half a cell
-- further right than the one above, so a cell touches the two beside it, the one above and the one below, and also the
-- one above to its right and the one below to its left.

-- Each cell has the seat whose stone is on it, or 0.
type Board = { { number } }
type State = { board: Board, stones: number }
type View = { seat: number, state: State, question: string }
-- A row and a column.
type Cell = { number }

local NEIGHBOURS = { { -1, 0 }, { -1, 1 }, { 0, -1 }, { 0, 1 }, { 1, -1 }, { 1, 0 } }

local function grid(value: number): Board
	local rows = {}
	for row = 1, rules.size do
		rows[row] = table.create(rules.size, value)
	end
	return rows
end

local function setup(): State
	return { board = grid(0), stones = 0 }
end

-- Whether the stone on a cell is part of a chain between its owner's two edges.
local function joins_edges(board: Board, start: Cell): boolean
	local seat = board[start[1]][start[2]]
	local chain, is_reached = { start }, grid(0)
	local lines: { [number]: boolean } = {}
	-- The list grows as the chain is followed.
	for _, cell in ipairs(chain) do
		-- Seat 1 has to cross the rows, and seat 2 the columns.
		lines[cell[seat]] = true
		for _, step in NEIGHBOURS do
			local row, column = cell[1] + step[1], cell[2] + step[2]
			if board[row] and board[row][column] == seat and is_reached[row][column] == 0 then
				is_reached[row][column] = 1
				table.insert(chain, { row, column })
			end
		end
	end
	return lines[1] == true and lines[rules.size] == true
end

local function cells_of(board: Board, owner: number): { Cell }
	local cells = {}
	for row = 1, rules.size do
		for column = 1, rules.size do
			if board[row][column] == owner then
				table.insert(cells, { row, column })
			end
		end
	end
	return cells
end

local function turn(state: State, seat: number): ()
	local board = state.board
	if rules.swap and state.stones == 1 and seat == 2 and ask(seat, "swap", { "no", "yes" }) == "yes" then
		local first = cells_of(board, 1)[1]
		board[first[1]][first[2]] = 0
		board[first[2]][first[1]] = 2
		count("swap")
		return tell("Seat 2 takes over the first stone, mirrored to row %*, column %*.", first[2], first[1])
	end

	local cell = ask(seat, "place", cells_of(board, 0))
	board[cell[1]][cell[2]] = seat
	state.stones += 1
	count("stone")
	tell("Seat %* plays row %*, column %*.", seat, cell[1], cell[2])
	if joins_edges(board, cell) then
		tell("That joins its two edges.")
		win(seat)
	end
end

-- For each cell, the stones that a seat must add to link it with one of its edges: line 1, or the last.
local function stones_needed(board: Board, seat: number, edge: number): Board
	local needed = grid(math.huge)
	local queue: { Cell } = {}
	local function reach(row: number, column: number, so_far: number): ()
		local owner = board[row] and board[row][column]
		local stones = so_far + (if owner == 0 then 1 elseif owner == seat then 0 else math.huge)
		if owner and stones < needed[row][column] then
			needed[row][column] = stones
			table.insert(queue, { row, column })
		end
	end
	for along = 1, rules.size do
		reach(if seat == 1 then edge else along, if seat == 1 then along else edge, 0)
	end
	for _, cell in ipairs(queue) do
		for _, step in NEIGHBOURS do
			reach(cell[1] + step[1], cell[2] + step[2], needed[cell[1]][cell[2]])
		end
	end
	return needed
end

local function pathfinder(view: View, moves: { any }): any
	if view.question == "swap" then
		return "yes"
	end
	local lengths = table.create(#moves, 0)
	for seat = 1, 2 do
		local near, far = stones_needed(view.state.board, seat, 1), stones_needed(view.state.board, seat, rules.size)
		for place, cell in moves do
			-- The cell itself is counted from both edges.
			local stones = near[cell[1]][cell[2]] + far[cell[1]][cell[2]] - 1
			if stones == 1 and seat == view.seat then
				return cell
			end
			lengths[place] += if stones == 1 then -1000 else math.min(stones, 100)
		end
	end
	local shortest = math.min(table.unpack(lengths))
	local best: { Cell } = {}
	for place, cell in moves :: { Cell } do
		if lengths[place] == shortest then
			table.insert(best, cell)
		end
	end
	return pick(best)
end

return {
	about = "Join your two edges of the board with a chain of stones",
	seats = 2,
	grid = "hex",
	options = {
		size = { default = 7, min = 2, max = 11, about = "Cells along an edge" },
		swap = { default = false, about = "Whether seat 2 may take over the first stone in place of its first move" },
	},
	events = { stone = "Stones placed", swap = "First stones taken over" },
	setup = setup,
	turn = turn,
	strategies = {
		{ name = "pathfinder", about = "Plays where the shortest paths of both sides cross", choose = pathfinder },
	},
}
