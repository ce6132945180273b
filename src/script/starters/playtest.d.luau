-- What playtest gives a script. Point your editor's Luau extension at this file.

export type Move = string | number
export type Card = string | number

-- The value of each option. Strategies have it too.
declare rules: { [string]: any }
-- How many seats there are. They are numbered from 1.
declare seats: number
-- The rows of the card file by name, and their names in the order of the file.
declare cards: { [string]: { [string]: any } }
declare card_names: { string }
-- The same for factions, in a game that has them.
declare factions: { [string]: { [string]: any } }
declare faction_names: { string }

-- Chance. A strategy that calls these gets luck of its own.
declare function roll(sides: number, dice: number?): number
declare function weighted(weights: { number }): number
declare function pick<T>(options: { T }): T

-- The flow of play.
declare function end_turn(next_seat: number?): ()
declare function pass_to(seat: number): ()
declare function win(...: number): ()
declare function win_highest(scores: { number }): ()
declare function draw(): ()
declare function lose(): ()

-- What is counted and told.
declare function count(event: string, times: number?): ()
declare function tell(pattern: string, ...: any): ()
declare function may_buy(seat: number, item: string): boolean
declare function gain(seat: number, item: string): ()

-- Piles of cards. `seen_by` is "all", "nobody" or a seat.
declare function new_pile(name: string, seen_by: string | number): ()
declare function add(pile: string, card: Card, copies: number?): ()
declare function deal(from: string, to: string, cards: number?, spare: string?): any
declare function move_card(card: Card, from: string, to: string): ()
declare function move_all(from: string, to: string): ()
declare function size(pile: string): number
declare function cards_in(pile: string): { any }
declare function kinds_in(pile: string): { any }
declare function for_sale(pile: string, seat: number, money: number): { any }
