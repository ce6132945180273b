-- What playtest gives a script. Point your editor's Luau extension at this file.

-- A move in one part. `ask` also takes moves that are lists of these, such as { "give", 3 }.
export type Move = string | number
export type Card = string | number

-- The value of each option. Strategies have it too.
declare rules: { [string]: any }
-- How many seats there are. They are numbered from 1.
declare seats: number
-- The rows of the card file by name, and their names in the order of the file.
declare cards: { [string]: { [string]: any } }
declare card_names: { string }
-- The rows of the faction file by name, and the names of the factions.
declare factions: { [string]: { [string]: any } }
declare faction_names: { string }
-- The rows of each further sheet by name, and their names in the order of its file.
declare sheets: { [string]: { [string]: { [string]: any } } }
declare sheet_names: { [string]: { string } }

-- Chance. A strategy that calls these gets luck of its own.
declare function roll(sides: number, dice: number?): number
declare function weighted(weights: { number }): number
declare function pick<T>(options: { T }): T

-- Choices, within `turn`. Each gives the entry that was chosen.
declare function ask<T>(seat: number, question: string, moves: { T }): T
declare function ask_secretly<T>(seat: number, question: string, moves: { T }): T
-- Takes a list of moves for each seat, or `false` for one that is not asked. Gives the choices by seat.
declare function ask_all(question: string, moves_by_seat: { any }): { any }

-- The flow of play.
declare function end_turn(next_seat: number?): ()
declare function pass_to(seat: number): ()
declare function eliminate(seat: number): ()
declare function bring_back(seat: number): ()
declare function is_in(seat: number): boolean
declare function seats_in(): { number }

-- Teams, factions and decks.
declare function join(seat: number, team: string, seen_by: "all" | "team" | "self"): ()
declare function team(seat: number): string?
declare function faction(seat: number): string
declare function decklist(seat: number): { string }

-- The end of the game.
declare function win(...: number): ()
-- Each further list breaks the ties that are left.
declare function win_highest(scores: { number }, ...: { number }): ()
declare function win_team(team: string): ()
declare function pay(payoffs: { number }): ()
declare function draw(): ()
declare function lose(): ()

-- What is counted and told.
declare function count(event: string, times: number?): ()
declare function count_for(seat: number, event: string, times: number?): ()
declare function tag(seat: number, kind: string, name: string | number): ()
declare function tell(pattern: string, ...: any): ()
declare function tell_only(seat: number, pattern: string, ...: any): ()
declare function may_buy(seat: number, item: string): boolean
declare function gain(seat: number, item: string): ()

-- Piles of cards. `seen_by` is "all", "nobody" or a seat.
declare function new_pile(name: string, seen_by: string | number): ()
declare function add(pile: string, card: Card, copies: number?): ()
declare function deal(from: string, to: string, cards: number?, spare: string?): any
declare function move_card(card: Card, from: string, to: string): ()
declare function move_all(from: string, to: string): ()
declare function put_on_top(card: Card, from: string, to: string): ()
declare function put_on_bottom(card: Card, from: string, to: string): ()
declare function shuffle(pile: string): ()
declare function swap(pile: string, other: string): ()
-- Each pile's cards go to the next pile, and those of the last to the first.
declare function pass_round(piles: { string }): ()
declare function roll_into(pile: string, sides: number, dice: number?): ()
declare function clear(pile: string): ()
declare function size(pile: string): number
declare function cards_in(pile: string): { any }
declare function kinds_in(pile: string): { any }
declare function for_sale(pile: string, seat: number, money: number): { any }

-- Showing cards. `peek` and `reveal` give those that were shown, top first.
declare function peek(seat: number, pile: string, cards: number?): { any }
declare function reveal(pile: string, cards: number?): { any }
declare function show(card: Card, pile: string, seat: number?): ()
