-- Reads the sentences of a pasted ruling. companion/referee/output/frames.py writes what this needs.
-- words.lua is made from the language files. It gives each sentence as the pieces between its blanks.

local _, addon = ...
local words = addon.words
local reading = {}
addon.reading = reading

local LONGEST_NAME = 240 -- bytes

local function startsWith(text, at, piece)
    return text:sub(at, at + #piece - 1) == piece
end

local function literal(text)
    return (text:gsub("%p", "%%%0"))
end

-- Returns the sentences of a ruling, or nil for any other chat.
function reading.ruling(text)
    local sentences = text:match("^%(%(Ref: (.*)$")
    return sentences and (sentences:gsub("%)%)%s*$", ""))
end

-- Returns the health that starts here, and where it ends.
local function healthAt(text, at, language)
    local figures = text:match("^[%d?]+/[%d?]+", at)
    if figures then
        local hp, most = figures:match("^(%d+)/(%d+)$")
        return { text = figures, hp = tonumber(hp), most = tonumber(most), down = tonumber(hp) == 0 }, at + #figures
    end
    for _, word in ipairs(language.healths) do
        if startsWith(text, at, word) then
            return { text = word, down = word == language.down }, at + #word
        end
    end
end

local function takeNotes(fighter, notes, language)
    local first, rest = notes:match("^([^,]*),? ?(.*)$")
    fighter.marker = words.markers[first] or words.markers[first:lower()]
    fighter.notes = fighter.marker and rest or notes
    for _, word in ipairs(language.absences) do
        fighter.absent = fighter.absent or fighter.notes:sub(-#word) == word
    end
end

-- Returns the fighter whose entry starts here, what follows the entry, and where that ends.
local function fighterAt(text, start, language, ending)
    for space in text:sub(start, start + LONGEST_NAME):gmatch("() ") do
        local name = text:sub(start, start + space - 2)
        if name:find("[,()]") or name:find("%d/%d") then
            return nil
        end
        local health, at = healthAt(text, start + space, language)
        local notes = health and text:match("^ %b()", at) or ""
        for _, after in ipairs(health and name ~= "" and { language.comma, language.versus, ending } or {}) do
            if startsWith(text, at + #notes, after) then
                local isOthers = name == language.others or name == language.wholeSide
                local fighter = { name = name, health = health, isOthers = isOthers }
                takeNotes(fighter, notes:sub(3, -2), language)
                return fighter, after, at + #notes + #after
            end
        end
    end
end

local function fightersAt(text, at, language, ending)
    local fighters, side = {}, 1
    while true do
        local fighter, after
        fighter, after, at = fighterAt(text, at, language, ending)
        if not fighter then
            return nil
        end
        fighter.side = side
        table.insert(fighters, fighter)
        if after == ending then
            return fighters, at
        end
        side = after == language.versus and side + 1 or side
    end
end

-- Finds a sentence that lists the HP of everyone or of some. If it is cut short, the second result is what has come.
function reading.standing(text)
    local unfinished
    for _, language in ipairs(words.languages) do
        for _, pieces in ipairs({ language.standing, language.standingNow }) do
            for start, at in (". " .. text):gmatch("()[.!?)] " .. literal(pieces[1]) .. "()") do
                local before = text:sub(1, start - 1)
                local fighters, finish = fightersAt(text, at - 2, language, pieces[2])
                if fighters then
                    local isWhole = pieces == language.standing
                    return { fighters = fighters, isWhole = isWhole, before = before, after = text:sub(finish) }
                end
                unfinished = unfinished or text:sub(start)
            end
        end
    end
    return nil, unfinished
end

-- Returns whichever of these fighters is named last. "Anna" is not taken for "Ann".
function reading.lastNamed(text, fighters)
    local last, lastEnd
    for _, fighter in ipairs(fighters) do
        local isListed = not (fighter.isOthers or fighter.isAmongOthers)
        local finish = isListed and text:match("^.*" .. literal(fighter.name) .. "()")
        if finish and (not last or finish > lastEnd or (finish == lastEnd and #fighter.name > #last.name)) then
            last, lastEnd = fighter, finish
        end
    end
    return last
end

local function holds(text, pieces)
    local at = 1
    for _, piece in ipairs(pieces) do
        local _, finish = text:find(piece, at, true)
        if not finish then
            return false
        end
        at = finish + 1
    end
    return true
end

-- Says whether a fight ends here. A sentence with a blank for names counts only if the fight's own are in the line.
function reading.ends(text, namesFighters)
    for _, pieces in ipairs(words.endings) do
        if (namesFighters or #pieces == 1) and holds(text, pieces) then
            return true
        end
    end
    return false
end

-- Gives the dice that a task asks for, as in "/roll 20 x2 (attack)".
local function rollIn(task, language)
    local rest = task:match("^/roll(.*)") or task:match("^" .. literal(language.anyDice) .. "(.*)")
    if not rest or rest:find("^[ %d-]*%d%d%d%d%d%d%d%d") then -- The game has no die so large.
        return nil
    end
    local low, high = rest:match("^ (%d+)%-(%d+)")
    return {
        low = tonumber(low or 1),
        high = tonumber(high or rest:match("^ (%d+)") or 100),
        times = tonumber(rest:match("^ ?[%d-]*" .. literal(language.times) .. "(%d+)") or 1),
        why = (rest:match("^[^(.]*(%b())") or ""):sub(2, -2),
    }
end

local function addCalls(calls, text, language)
    for task in text:gmatch("[^;]+") do
        local who, what = task:match("^%s*(.*)" .. literal(language.task) .. "(.*)$")
        local roll = who and rollIn(what, language)
        if roll then
            local before, names = (". " .. who:gsub(" %b()", ""):gsub(" $", "")):match("^(.*[.!?]) (.*)$")
            calls.before = calls.before or before:sub(3)
            for entry in names:gmatch("([^, ][^,]*)") do
                local name, times = entry:match("^(.*)" .. literal(language.times) .. "(%d+)$")
                table.insert(calls, { name = name or entry, roll = roll, left = roll.times * (tonumber(times) or 1) })
            end
        end
    end
end

-- Lists who must roll what. A call with no name is for everyone. `before` is the sentences that led up to it.
function reading.calls(text)
    for _, language in ipairs(words.languages) do
        local pieces = language.everyoneRolls
        local before, number, sides = text:match("^(.-) ?" .. literal(pieces[1]) .. "(%d*)d(%d+)" .. literal(pieces[2]))
        if before then
            local roll = { low = 1, high = tonumber(sides), why = "" }
            return { before = before, { roll = roll, left = tonumber(number) or 1 } }
        end
        local calls = {}
        addCalls(calls, text, language)
        for _, call in ipairs(calls) do
            call.name = not words.everyone[call.name] and call.name or nil
        end
        if #calls > 0 then
            return calls
        end
    end
    return {}
end

-- Returns the last sentence if it is a host's call, such as "Defend, 12 or more" or "Attack, Orc, dc 11".
function reading.hostsCall(text, fighters)
    local sentence = (". " .. text):match("^.*[.!] (.+)%.$")
    if not sentence or not sentence:find(", ") or sentence:find("^[^,]*:") or sentence:find("/") then
        return nil
    end
    for _, fighter in ipairs(fighters) do
        if startsWith(sentence, 1, fighter.name .. " ") or startsWith(sentence, 1, fighter.name .. ",") then
            return nil
        end
    end
    return sentence
end
