return { cards = { file = 's.csv', currency = 'coin' },
    setup = function() return { edge = { 0, 0 }, sale = roll(rules.rarity) == 1 } end,
    options = { rarity = { default = 1, min = 1, max = 100 } },
    turn = function(state, seat)
        local offers = { 'pass' }
        for _, name in card_names do
            if state.sale and may_buy(seat, name) and cards[name].cost <= 6 then table.insert(offers, name) end
        end
        local card = ask(seat, 'buy', offers)
        if card ~= 'pass' then
            gain(seat, card)
            state.edge[seat] = cards[card].power - cards[card].cost
        end
        if seat == 2 then win(if roll(20) <= 10 + state.edge[1] - state.edge[2] then 1 else 2) end
    end }