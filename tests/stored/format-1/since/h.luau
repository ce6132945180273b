local BEATS = { red = 'green', green = 'blue', blue = 'red' }
    local function edge(own, other)
        local total = if table.find(own, 'fuse') and table.find(own, 'keg') then rules.blast else 0
        for _, name in own do
            total += cards[name].power
            for _, rival in other do
                if BEATS[cards[name].colour] == cards[rival].colour then total += rules.bite end
            end
        end
        return total
    end
    local function legal(list)
        local colours = {}
        for _, name in list do
            local colour = cards[name].colour
            if colour ~= 'grey' and not table.find(colours, colour) then table.insert(colours, colour) end
        end
        return #colours <= rules.colours
    end
    return { cards = 'h.csv', decks = { size = 5, copies = 1, legal = legal },
        options = { bite = 1, blast = 16, colours = 1 }, setup = function() return {} end,
        turn = function()
            local one, other = decklist(1), decklist(2)
            win(if roll(100) <= 54 + edge(one, other) - edge(other, one) then 1 else 2)
        end }