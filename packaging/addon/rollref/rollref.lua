-- Gives the frames the rulings of those whom the player trusts, and answers /rollref.

local _, addon = ...
local drawing, fights, forms, game, reading = addon.drawing, addon.fights, addon.forms, addon.game, addon.reading

local HEARD = {
    "SYSTEM", "SAY", "YELL", "EMOTE", "GUILD", "OFFICER", "PARTY", "PARTY_LEADER",
    "RAID", "RAID_LEADER", "RAID_WARNING", "INSTANCE_CHAT", "INSTANCE_CHAT_LEADER",
}
local SMALLEST, LARGEST = 0.5, 2
local OFFERS_APART = 60 -- seconds
local HELP = "/rollref and one of: show, hide, scale 120, reset, test, clear, iam NAME, accept NAME, forget NAME"
local PAUSED = "the frames are paused, because the game hides chat from addons here."
local SAMPLE = "HP: %s 7/10 vs Training dummy 4/12 (skull). Attack, Training dummy, dc 12. %s: /roll 20"

local settings
local wasLocked, hasToldOfLock = false, false
local offered, lastOffered, offeredAt = {}, nil, -math.huge

-- Gives the name that rulings have for this player.
local function fighterName()
    local name = game.nameOf("player") or ""
    return settings.names[name] or name
end

local function ownCall()
    return fights.callFor(fighterName(), true)
end

-- A call to everyone is for the players, who are the first of two sides.
local function mustRoll(fighter, hasFoes)
    local call, isUp = fights.callFor(fighter.name), not (fighter.health.down or fighter.absent or fighter.isOthers)
    return call ~= nil and (call.name ~= nil or isUp and fighter.side == 1 and hasFoes)
end

local function commandFor(call, name)
    local roll, left = call.roll, call.left - (call.rolled[name] or 0)
    local range = roll.low == 1 and ("%d"):format(roll.high) or ("%d-%d"):format(roll.low, roll.high)
    return "/roll " .. range .. (left > 1 and (" (%d)"):format(left) or "")
end

local function redraw()
    local name, isLocked = fighterName(), game.isLocked()
    local fight = not settings.hidden and fights.shownTo(name)
    drawing.frames(fight and fight.fighters or {}, isLocked and "rollref: paused" or "rollref", mustRoll)
    local call = not (settings.hidden or isLocked) and ownCall()
    if call then
        drawing.banner(call.title or call.roll.why ~= "" and call.roll.why or name, commandFor(call, name))
    else
        drawing.banner()
    end
end

local function roll()
    local call = ownCall()
    if call then
        RandomRoll(call.roll.low, call.roll.high)
    end
end

local function aimAt(fighter)
    if not fighter.isOthers then
        game.putInChatBox("(" .. fighter.name:gsub("[|%c]", "") .. ")")
    end
end

local function scaleTo(scale)
    settings.scale = math.max(SMALLEST, math.min(LARGEST, scale))
    drawing.place()
end

-- Each stranger is mentioned once, and only if their ruling has this player's name in it.
local function offer(sender, identity, ruling)
    if ruling:find(fighterName(), 1, true) and not offered[identity] and GetTime() - offeredAt >= OFFERS_APART then
        offered[identity], lastOffered, offeredAt = true, sender, GetTime()
        game.tell(("%s is posting rulings. To see their fight, type /rollref accept %s"):format(sender, sender))
    end
end

local function hear(event, text, sender)
    if event == "CHAT_MSG_SYSTEM" then
        local low, high, name = (forms.roll(text) or ""):match("^%d+ (%d+)%-(%d+) (.*)$")
        if name then
            fights.noteRoll(settings.names[name] or name, tonumber(low), tonumber(high))
            redraw()
        end
        return
    end
    local ruling = reading.ruling(text)
    if ruling then
        local identity, _, own = game.identity(sender), game.nameOf("player")
        if identity == own or settings.accepted[identity] or game.leadsOrAssists(identity) then
            fights.hear(ruling, GetTime(), identity == own)
            redraw()
        else
            offer(sender, identity, ruling)
        end
    end
end

-- With no fight in view, lockdown is mentioned only once, since every dungeon has it.
local function tick()
    local hasChanged = wasLocked ~= game.isLocked()
    wasLocked = game.isLocked()
    if hasChanged and wasLocked and not settings.hidden and (fights.shownTo() or not hasToldOfLock) then
        hasToldOfLock = true
        game.tell(PAUSED)
    end
    if fights.expire(GetTime()) or hasChanged then
        redraw()
    end
end

local function start()
    RollrefSettings = RollrefSettings or { scale = 1, places = {}, accepted = {}, names = {} }
    settings = RollrefSettings
    drawing.start(settings, aimAt, roll, function(steps)
        scaleTo(settings.scale + steps / 20)
    end)
    C_Timer.NewTicker(1, tick)
end

-- Each command takes the words after it, and returns true if it understood them.
local commands = {}

function commands.show()
    settings.hidden = false
    game.tell(game.isLocked() and PAUSED or "the frames show while there is a fight.")
    return true
end

function commands.hide()
    settings.hidden = true
    game.tell("the frames are hidden. /rollref show brings them back.")
    return true
end

function commands.scale(typed)
    local percent = tonumber(typed:match("^(%d+) ?%%?$") or "")
    if percent then
        scaleTo(percent / 100)
    end
    return percent ~= nil
end

function commands.reset()
    settings.places, settings.hidden = {}, false
    scaleTo(1)
    fights.clear()
    return true
end

function commands.test()
    local name = fighterName()
    settings.hidden = false
    fights.hear(SAMPLE:format(name, name), GetTime(), true)
    game.tell("this is a sample, which only you can see. It goes at the next fight, or with /rollref clear.")
    return true
end

function commands.clear()
    fights.clear()
    return true
end

function commands.iam(typed)
    settings.names[game.nameOf("player") or ""] = typed ~= "" and typed or nil
    game.tell(("the banner shows when %s is called."):format(fighterName()))
    return true
end

function commands.accept(typed)
    local name = typed ~= "" and typed or lastOffered
    if name then
        settings.accepted[game.identity(name)] = true
        game.tell(("the frames follow %s from their next list of HP. Say !status to ask for one."):format(name))
    end
    return name ~= nil
end

function commands.forget(typed)
    settings.accepted[game.identity(typed)] = nil
    game.tell(typed == "" and "name whom to forget." or typed .. " is no longer accepted.")
    return true
end

local frame = CreateFrame("Frame")
frame:RegisterEvent("PLAYER_LOGIN")
for _, kind in ipairs(HEARD) do
    frame:RegisterEvent("CHAT_MSG_" .. kind)
end
frame:SetScript("OnEvent", function(_, event, text, sender)
    if event == "PLAYER_LOGIN" then
        start()
    elseif settings and not (game.isSecret(text) or game.isSecret(sender)) then
        if addon.host then
            addon.host.hear(event, text, sender)
        end
        hear(event, text, sender)
    end
end)

SLASH_ROLLREF1 = "/rollref"
SlashCmdList.ROLLREF = function(typed)
    local word, rest = typed:match("^%s*(%S*)%s*(.-)%s*$")
    local command = commands[word:lower()]
    if command and command(rest) then
        redraw()
    elseif not (addon.host and addon.host.command(word:lower(), rest)) then
        game.tell("type " .. HELP .. ". " .. (addon.host and addon.host.HELP or ""))
    end
end
