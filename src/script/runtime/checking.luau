--!strict
-- What `test` asks of a script's `invariants` and `examples`, and its count of the statements that are reached.

local run: any, checks: any, guards: any, sentence: (...any) -> string = ...

local checking = {}

-- Whether a check holds at a position, which it may only read. To return nothing is an error, as
-- `if fine then return true end` could otherwise never fail.
local function holds(position: number, check: (any) -> ...any): boolean
	local at = run.engine.positions[position]
	run.at, run.doing, run.steps, run.moves = at, run.SCORES, run.SLICE, false
	if run.hides_writes then
		guards.protect()
	end
	local given = table.pack(check(at.state))
	guards.thaw()
	if given.n == 0 then
		checks.blame(check, "this must return true or false, but gave nothing; end it with `return true` or `return false`")
	elseif given[1] ~= nil and type(given[1]) ~= "boolean" then
		checks.blame(check, `this must return true or false, but gave {sentence(given[1])}`)
	end
	return given[1] == true
end

-- The name of the first invariant, in the order of the alphabet, that does not hold.
function checking.broken_invariant(position: number): string?
	local broken: string? = nil
	for key, check in (run.game.invariants or {}) :: { [any]: any } do
		local name = if type(key) == "number" then `number {key}` else sentence(key)
		if (not broken or name < broken) and not holds(position, check) then
			broken = name
		end
	end
	return broken
end

-- Every game from now on starts from this example's position.
function checking.use_example(number: number): ()
	run.example = run.game.examples[number]
end

function checking.example_holds(position: number): boolean
	return not run.example.expect or holds(position, run.example.expect)
end

-- A statement stays out of `run.reached` until the rules reach it, and not only a strategy.
local reached_by_strategies: { [number]: boolean } = {}

function run.reach(statement: number): ()
	local is_a_strategy = run.doing > 0 and run.doing ~= run.SCORES
	local known = if is_a_strategy then reached_by_strategies else run.reached
	if not known[statement] then
		known[statement] = true
		run.engine.reach(statement, is_a_strategy)
	end
end

return checking
