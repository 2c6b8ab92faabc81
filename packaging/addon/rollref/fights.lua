-- What the rulings have said of each fight, and who must roll. Nothing here calls the game.

local _, addon = ...
local reading = addon.reading
local fights = {}
addon.fights = fights

local LINGERS, IDLE = 20, 30 * 60 -- seconds for which a fight stays after its end, and after its latest line
local MOST_FIGHTS, MOST_FIGHTERS = 8, 80
local LONGEST_LIST = 4000 -- bytes

local known = {} -- the latest last
local calls = {}
local earlier, unfinished = "", nil -- A long ruling comes in parts, which may be cut inside a sentence.

local function keepOnly(list, isKept)
    for place = #list, 1, -1 do
        if not isKept(list[place]) then
            table.remove(list, place)
        end
    end
end

local function placeOf(fight, name)
    for place, fighter in ipairs(fight.fighters) do
        if fighter.name == name then
            return place
        end
    end
end

-- Returns the fight that has the most of its fighters named, or else the latest, and whether it has any.
local function fightFor(text)
    local best, most = nil, 0
    for _, fight in ipairs(known) do
        local count = 0
        for _, fighter in ipairs(fight.fighters) do
            count = count + (text:find(fighter.name, 1, true) and 1 or 0)
        end
        if count >= most then
            best, most = fight, count
        end
    end
    return best, most > 0
end

local function readSentences(fight, text, namesFighters)
    for at, hp, most in text:gmatch("()(%d+)/(%d+)") do
        local before = text:sub(1, at - 1)
        local fighter = reading.lastNamed(before, fight.fighters) or reading.lastNamed(earlier, fight.fighters)
        if fighter and fighter.health.most == tonumber(most) then
            fighter.health = { text = hp .. "/" .. most, hp = tonumber(hp), most = tonumber(most), down = hp == "0" }
        end
    end
    fight.over = fight.over or reading.ends(text, namesFighters)
end

-- Gives a frame to someone who has none, if they can be one of the others. With no figures, they have the others'.
local function addFromOthers(fight, name, fighter)
    for at, others in ipairs(placeOf(fight, name) and {} or fight.fighters) do
        if others.isOthers and #fight.fighters < MOST_FIGHTERS then
            fighter = fighter or { name = name, health = others.health, notes = others.notes, isAmongOthers = true }
            fighter.side = others.side
            table.insert(fight.fighters, at, fighter)
            return
        end
    end
end

local function update(fight, fighter)
    local place = placeOf(fight, fighter.name)
    if place then
        fighter.side, fight.fighters[place] = fight.fighters[place].side, fighter
    else
        addFromOthers(fight, fighter.name, fighter)
    end
end

-- A list of everyone takes the place of any fight that one of them was in. The others keep their names from that.
local function begin(fighters)
    local fight, replaced = { fighters = {} }, nil
    for place = 1, math.min(#fighters, MOST_FIGHTERS) do
        fight.fighters[place] = fighters[place]
        keepOnly(known, function(other)
            other.replaced = placeOf(other, fighters[place].name) ~= nil
            replaced = other.replaced and not other.over and other or replaced
            return not other.replaced
        end)
    end
    for _, fighter in ipairs(replaced and replaced.fighters or {}) do
        if fighter.isAmongOthers then
            addFromOthers(fight, fighter.name)
        end
    end
    return fight
end

-- A line that is about something else, such as an invitation, leaves the calls as they are.
local function noteCalls(fight, text, now, isOwn, isAboutFight)
    local found = reading.calls(text)
    if isAboutFight or #found > 0 or reading.ends(text, not fight) then
        keepOnly(calls, function(call)
            return call.fight and call.fight ~= fight and not call.fight.replaced
        end)
    end
    local title = reading.hostsCall(found.before or "", fight and fight.fighters or {})
    for _, call in ipairs(found) do
        call.fight, call.title, call.heardAt, call.isOwn, call.rolled = fight, title, now, isOwn, {}
        table.insert(calls, call)
        if fight and call.name then
            addFromOthers(fight, call.name)
        end
    end
end

-- Takes the sentences of one line of chat. `isOwn` says that this player posted them.
function fights.hear(line, now, isOwn)
    local text, standing, cut = line, reading.standing(line)
    if unfinished and not standing and #unfinished < LONGEST_LIST then
        standing, cut = reading.standing(unfinished .. " " .. line)
    end
    local fight, namesFighters = fightFor(line)
    if fight then
        readSentences(fight, standing and standing.before or line, namesFighters)
    end
    if standing and standing.isWhole then
        fight = begin(standing.fighters)
    elseif standing and fight then
        fight.over = false
        for _, fighter in ipairs(standing.fighters) do
            update(fight, fighter)
        end
    end
    if standing and fight then
        readSentences(fight, standing.after, true)
        text = standing.before .. standing.after:sub(2)
    end
    earlier, unfinished = line, not line:find("[.!]$") and cut or nil
    if fight and (standing or namesFighters or not fight.over or not fight.endedAt) then
        keepOnly(known, function(other)
            return other ~= fight
        end)
        table.insert(known, fight)
        fight.heardAt, fight.endedAt = now, fight.over and (fight.endedAt or now) or nil
    end
    if #known > MOST_FIGHTS then
        table.remove(known, 1)
    end
    noteCalls(fight, text, now, isOwn, standing or namesFighters)
end

-- Returns the call that someone has still to answer. A call to everyone is not for whoever posted it.
function fights.callFor(name, isThisPlayer)
    for _, call in ipairs(calls) do
        local isForAll = not call.name and not (isThisPlayer and call.isOwn)
        local isNamed = call.name == (name:match("%. ([^.]*)$") or name) -- "Mr. Bones" is called as "Bones".
        if (isForAll or isNamed) and (call.rolled[name] or 0) < call.left then
            return call
        end
    end
end

function fights.noteRoll(name, low, high)
    local call = fights.callFor(name)
    if call and call.roll.low == low and call.roll.high == high then
        call.rolled[name] = (call.rolled[name] or 0) + 1
    end
end

-- Drops what is over or has gone quiet, and says whether there was any.
function fights.expire(now)
    local before = #known + #calls
    keepOnly(known, function(fight)
        return now < (fight.endedAt and fight.endedAt + LINGERS or fight.heardAt + IDLE)
    end)
    keepOnly(calls, function(call)
        return now < call.heardAt + IDLE
    end)
    return #known + #calls < before
end

function fights.clear()
    known, calls, earlier, unfinished = {}, {}, "", nil
end

-- Returns the fight to show to this player: their own while it lasts, or else the latest.
function fights.shownTo(name)
    for _, fight in ipairs(known) do
        if placeOf(fight, name) and not fight.over then
            return fight
        end
    end
    return known[#known]
end
